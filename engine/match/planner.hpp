#pragma once

#include "engine/match/plan_writer.hpp"

namespace graft::engine {

/// One way of calling a rule.
struct RuleCall {
    std::uint32_t rule = 0;
    /// The caller's variables are in the registers below this one.
    Register first_free = 0;
    /// Per parameter, the term that it must equal, if any. May be empty.
    std::vector<std::optional<TermId>> inputs;
    /// The plan is for `Matcher::find_failure`.
    bool finds_failures = false;

    auto operator<=>(const RuleCall&) const = default;
};

/// The plan ends in `emit`, which names the `RuleCode` that this adds to the context's code.
Plan plan_rule(PlanContext& context, const RuleCall& call);
/// The plan ends in `result`. The function learns how many registers it needs.
Plan plan_function_case(PlanContext& context, const Rule& definition, FunctionCode& function, bool finds_failures);

}  // namespace graft::engine
