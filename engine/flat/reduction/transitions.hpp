#pragma once

// The steps of a flat graph, as partial-order reduction sees them.
//
// This needs a control program that is one loop over rules and recipes, with or without priorities. While a step of
// the highest priority is enabled, no other can be taken, so only those of the highest priority are ever put off.

#include "engine/flat/commands.hpp"

namespace graft::engine {

using TransitionId = std::uint32_t;
/// A guard, by its place in `FlatTransitions::guards`; or after those, that a field is written.
using TriggerId = std::uint32_t;

/// Commands of one rule that differ only in the value of a cell that they change, such as the variants of "append to
/// this queue" for each length. At most one of them is enabled. Or a recipe, with one command as its first step.
struct FlatTransition {
    std::uint32_t action = 0;  ///< Its rule or recipe.
    std::vector<CommandId> commands;
    std::vector<CommandId> later_commands;  ///< Those that the rest of the recipe can take.
    bool is_recipe = false;
    bool has_top_priority = true;
    /// False if it cannot be enabled once the first choice has been reached. It is then in none of the lists.
    bool is_possible = true;
    bool is_visible = false;  ///< It can change whether an error rule or a watched rule matches.
    bool may_cause_error = false;

    std::vector<Guard> guards;  ///< Those that all its commands have.
    FieldSet tested;            ///< What decides whether it is enabled, where those hold.
    FieldSet reads;
    FieldSet writes;
    std::vector<TriggerId> needs;   ///< Its guards.
    std::vector<TriggerId> causes;  ///< The guards that it can make true, and the tested fields that it writes.
    std::optional<Guard> point;     ///< Its test of a program counter, if it has one.
};

struct FlatTransitions {
    static constexpr TransitionId none = ~0U;

    GuardedCommands source;
    std::vector<FlatTransition> all;
    std::vector<TransitionId> of_rule_code;  ///< For the events outside recipes.
    std::vector<Guard> guards;
    /// The later commands are right for the states in which none of these holds. No command leads to another state.
    std::vector<Guard> inner_guards;

    // Of the possible transitions with the highest priority.
    std::vector<std::vector<TransitionId>> waiting;  ///< Per trigger.
    std::vector<std::vector<TransitionId>> readers;  ///< Per field.
    std::vector<std::vector<TransitionId>> writers;

    [[nodiscard]] const FlatTransition& operator[](TransitionId id) const { return all[id]; }
    [[nodiscard]] const Command& command(CommandId id) const { return source.commands[id]; }
    /// Fills the three lists. A graph, if given, is one that every run passes before its first choice.
    void index(const WorkGraph* before_choice);
    /// Makes the steps of these rules and recipes visible, and the steps that can change their labels. False if one of
    /// them prints, since the commands do not tell what that reads.
    [[nodiscard]] bool observe(const std::vector<std::string>& actions, const Program& program);
};

/// Empty unless the control program is one loop, and the commands tell all that decides which states there are.
std::optional<FlatTransitions> flat_transitions(const Program& program, GuardedCommands commands);

}  // namespace graft::engine
