#pragma once

#include <optional>

#include "analysis/run.hpp"
#include "analysis/structure/deadlock_freedom.hpp"
#include "analysis/temporal/plan.hpp"

namespace graft::temporal {

/// A path that shows a verdict.
struct Evidence {
    enum class End : std::uint8_t {
        cycle,       ///< The steps after the prefix lead back to where they start, up to isomorphism.
        dead,        ///< The last state has no step, and repeats for ever.
        open,        ///< It does not matter how the path goes on.
        divergence,  ///< A step from the last state never ends.
    };

    Finding path;                     ///< Its trace has the prefix and then the cycle. It names no rule.
    std::vector<StateNumber> states;  ///< Along it, as the search that found it numbers them.
    std::size_t prefix_steps = 0;
    End end = End::open;
    Narration narration;  ///< For the caller to fill.
};

struct Outcome {
    std::string name;
    std::string text;
    Logic logic = Logic::ltl;
    std::optional<bool> holds;  ///< Empty if a limit came first, or an error hides the answer.
    std::optional<Evidence> evidence;
    std::uint64_t product_states = 0;  ///< Of LTL.
};

struct Check {
    Run run;  ///< Its search stops as soon as every property is decided.
    Fairness fairness;
    std::vector<Outcome> outcomes;
    std::uint64_t ended_by_error = 0;  ///< The dead states in which an error rule matches.
    /// The errors that decide the verdict: those that cut a run short, or all if no formula was asked about.
    std::vector<std::string> decisive_errors;
    /// Set if the errors were ruled out without a search. The exploration then counts as complete.
    std::optional<structure::DeadlockProof> proof;
    bool decides_errors = false;
    bool may_hide_errors = false;  ///< Such an error may lie in a part that was not explored.
    bool has_fine_steps = false;
    bool is_replay = false;  ///< Nothing was searched.

    [[nodiscard]] Verdict verdict() const;
};

/// When the checkers look at the explored part, and when a depth-first probe starts beside the search.
struct Schedule {
    std::uint64_t first_look = 256;       ///< Expanded states.
    std::uint64_t first_probe = 250'000;  ///< States found.
};

/// Decides all properties, and the errors, in one search. Of the run, it fills only the exploration and the warnings.
/// Throws `InputError` if the plan names a label that no step has.
Check check(const Machine& machine, const Plan& plan, ExploreOptions options = {}, const Schedule& schedule = {});

/// Takes a reported path again, and fills in its steps and last graph. Throws `InputError` unless it ends as it says.
void replay(const Machine& machine, Evidence& evidence, const Limits& limits = {});

}  // namespace graft::temporal
