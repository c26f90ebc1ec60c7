#pragma once

#include "engine/control/positions.hpp"
#include "engine/match/linker.hpp"

namespace graft::engine {

using SiteId = std::uint32_t;

/// What is promised about the order of some steps, from the least to the most.
enum class Confluence : std::uint8_t { none, checked, trusted };

/// A call of a procedure, as the control stack remembers it.
struct CallSite {
    PositionId resume = 0;
    std::uint32_t caller_variables = 0;
    std::uint32_t transience = 0;  ///< A recipe counts as one more atomic block.
    bool is_recipe = false;
    Confluence confluence = Confluence::none;
    /// Per `out` parameter: the callee's variable, and the caller's that takes it, if any.
    std::vector<std::pair<VariableId, std::optional<VariableId>>> results;
};

/// One way from a position to a rule, and on to the next position.
struct ControlStep {
    /// A variable gets a term over the variables at the step's start, or a parameter of the rule.
    struct Assignment {
        VariableId variable = 0;
        bool is_parameter = false;
        std::uint32_t source = 0;
    };
    /// The variables of one procedure after the step.
    struct Frame {
        std::uint32_t variables = 0;
        std::vector<Assignment> assignments;
        std::optional<SiteId> site;  ///< The call that leads to the next frame.
    };

    ActionId rule = 0;
    /// The outermost recipe that the step enters, or else the rule.
    ActionId action = 0;
    /// That recipe's arguments, where they are passed in.
    std::vector<std::optional<TermId>> recipe_inputs;
    std::vector<std::optional<TermId>> rule_inputs;
    std::vector<ActionId> procedures;  ///< Those that it enters.
    std::vector<Frame> frames;
    PositionId target = 0;

    [[nodiscard]] bool enters_recipe() const { return action != rule; }
};

struct Location {
    Status status = Status::dead;
    std::uint32_t transience = 0;
    std::uint32_t variables = 0;  ///< How many its procedure has.
    std::vector<VariableId> live;
    Address plan = 0;
    std::vector<ControlStep> steps;
    /// What holds for every step, by the procedures that it enters.
    Confluence confluence = Confluence::none;
    /// Nothing more is tried once a step has succeeded.
    bool ends_on_success = false;
    PositionId on_success = 0;
    PositionId on_failure = 0;
};

/// A grammar's control programs, compiled.
struct Automaton {
    Automaton(PlanContext& context, Linker& linker);

    std::vector<Location> locations;
    std::vector<CallSite> sites;
    PositionId start = 0;
    /// The position that calls the initial recipe.
    std::optional<PositionId> before_start;
};

}  // namespace graft::engine
