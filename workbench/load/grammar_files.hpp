#pragma once

#include "semantics/front_end/front_end.hpp"

/// Models that are written as rules, in either notation.
namespace graft {

/// Of the request, these read everything but `input` and `semantics`.
LoadedModel load_groove_grammar(const std::filesystem::path& grammar, const ModelRequest& request);
/// Each module is a path or a shipped name.
LoadedModel load_text_grammar(const std::vector<std::string>& modules, const ModelRequest& request);

}  // namespace graft
