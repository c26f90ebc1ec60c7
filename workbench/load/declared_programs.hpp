#pragma once

#include "semantics/declared/language.hpp"
#include "semantics/front_end/front_end.hpp"

namespace graft {

/// The language of the request's semantics and further modules. Null if they declare no syntax.
std::shared_ptr<const declared::Language> load_language(const ModelRequest& request);

/// Empty if the request's semantics declares no syntax.
std::optional<LoadedModel> load_declared_program(const ModelRequest& request);

/// The module in which the request's input is a test, with that test's start graph and control.
LoadedModel load_test_grammar(const ModelRequest& request, const std::string& test,
                              std::vector<HostGraph>& expected_results);

/// The request with `NAME+FILE` taken apart, and with the files found.
ModelRequest with_located_semantics(ModelRequest request);

}  // namespace graft
