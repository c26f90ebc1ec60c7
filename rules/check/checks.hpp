#pragma once

// The parts of `check_grammar`.

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "rules/grammar.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft::checks {

using Errors = std::vector<Diagnostic>;

void check_types(const TypeGraph& types, const TypeHierarchy& hierarchy, Errors& errors);

/// Returns, for each parameter, whether a call must give it a value since the rule cannot find one.
std::vector<bool> check_rule(const Rule& rule, const TypeHierarchy& hierarchy, Errors& errors);

/// `needs_input` holds the result of `check_rule` for each rule.
void check_control(const Grammar& grammar, std::span<const std::vector<bool>> needs_input, Errors& errors);

/// That the cases of a function agree, and that each call fits them.
void check_functions(const Grammar& grammar, Errors& errors);

/// Unguarded recursion, and recipes that may end without a step.
void check_progress(const Grammar& grammar, Errors& errors);

/// `node`, `label` or a sort's name: what the expression stands for. Empty after an error, which goes to `complain`.
std::string_view sort_name(const Expression& expression, std::span<const Variable> variables,
                           const std::function<void(const std::string&)>& complain);

}  // namespace graft::checks
