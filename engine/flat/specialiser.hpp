#pragma once

// Partial evaluation of a plan against the static part. Whatever a plan can find out without looking at the changing
// part is found out once, here: one generic rule becomes a residual plan per place in the static part where it can
// apply, and a `forall` over static edges becomes a row of plain tests.

#include "engine/match/plan_writer.hpp"

namespace graft::engine {

/// The work, in operations looked at or copied, that all of a grammar's rules may take together.
std::size_t specialisation_budget(const Layout& layout);

/// Plans that together find what `plan` finds in a regular graph: its residuals, or just itself if they would be too
/// many or no faster.
std::vector<Plan> specialise(PlanContext& context, const Plan& plan, Register first_free, std::size_t& budget);

/// For codes of one rule: what each has in the slots of the top record that are constants in all. Where those differ,
/// so do the events.
std::vector<std::vector<Register>> constants_in_records(std::span<const RuleCode* const> rules, const Code& code);

}  // namespace graft::engine
