#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rules/grammar.hpp"

namespace graft::cli {

/// A Boolean combination of "this rule matches".
struct RuleFormula {
    enum class Kind : std::uint8_t { rule, negation, conjunction, disjunction };

    Kind kind = Kind::rule;
    std::string rule;
    std::vector<RuleFormula> operands;

    [[nodiscard]] bool holds(const std::function<bool(std::string_view rule)>& matches) const;
};

/// Reads a formula as GROOVE does: operators have no precedence and group to the right, and `!` covers all that
/// follows. Throws `InputError`, also for a name that is not one of the grammar's rules.
RuleFormula parse_formula(std::string_view text, const Grammar& grammar);

/// Throws `InputError` unless the grammar has this rule.
void require_rule(const std::string& name, const Grammar& grammar);

}  // namespace graft::cli
