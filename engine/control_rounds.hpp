#pragma once

#include "engine/trace.hpp"

namespace graft {

/// A way from the control program's position to a rule.
struct ControlCall {
    std::string rule;
    std::string action;                   ///< The outermost recipe that the call enters, or else the rule.
    std::vector<std::string> procedures;  ///< All those that it enters.
    /// Per parameter of the rule, what is passed in. A node without a name stands for a variable without a value.
    std::vector<std::optional<std::variant<NodeName, Value>>> arguments;
};

/// One application of one rule, which may be a part of a recipe.
struct RuleStep {
    std::size_t choice = 0;  ///< Its position among those of all rounds.
    std::size_t call = 0;    ///< In its round.
    Application application;
    bool succeeds = false;    ///< The transactions that it opens can end.
    bool can_finish = false;  ///< So can those that are open already.
};

/// The calls that the control program tries together. Whether one succeeds decides which round is next.
struct ControlRound {
    std::vector<ControlCall> calls;
    std::vector<RuleStep> steps;
    std::vector<ControlCall> overruled;  ///< What would have been tried if no step succeeded.
    bool is_in_recipe = false;
    bool is_in_transaction = false;  ///< In a recipe or an atomic block.
};

/// All that the control program tries in one state, whatever errors that has.
struct ControlRounds {
    std::vector<ControlRound> rounds;
    bool leaves_recipes = false;  ///< No recipe is under way, or it may end here.
    bool leaves_transactions = false;
};

}  // namespace graft
