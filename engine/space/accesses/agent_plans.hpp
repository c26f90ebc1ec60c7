#pragma once

#include "engine/explore.hpp"
#include "engine/match/events.hpp"
#include "engine/program.hpp"

namespace graft::engine {

/// Finds the matches of some rules one agent at a time; see accesses.hpp.
struct AgentPlan {
    /// Each of its events names one of these by position: a step of a control position, or else a rule.
    struct Calls {
        Address plan = 0;
        std::vector<std::uint32_t> numbers;

        void renumber(std::span<Event> events) const {
            for (Event& event : events) {
                event.call = numbers[event.call];
            }
        }
    };

    TypeSet agent_types;
    Calls of_node;        ///< It takes the agent in the register after the control variables.
    Calls without_agent;  ///< For the rules that match no node that can change.
};

/// A grammar compiled once more, with plans that start from an agent. Its keys are those of the original.
struct AgentPlans {
    struct Observer {
        AgentPlan plan;
        bool is_watched = false;  ///< A step that changes its matches is visible.
        std::optional<AgentPlan>
            backwards;  ///< For a rule with a path from a node to itself: it goes the other way round.
    };

    /// Throws `Untraceable` if states depend on more than what the rules read.
    AgentPlans(const Program& original, const Preserved& preserved);

    Program program;
    /// By control position. Only those outside all procedures have one, and only if no variable is live there.
    std::vector<std::optional<AgentPlan>> steps;
    std::vector<Observer> observers;
    /// A merged step changes no match of a condition, but it may make an error rule match.
    bool watches_only_conditions = true;
    std::vector<bool> is_observed;  ///< By action.
    /// By control position: all that is left of the transition is a procedure that is promised to commute.
    std::vector<bool> starts_epilogue;
    std::vector<bool> limits_incoming;  ///< By label: the type graph counts such edges at their target.
};

}  // namespace graft::engine
