#pragma once

#include "engine/flat/commands.hpp"

namespace graft::engine {

struct ControlStep;

/// A recipe, as one command starts it.
struct RecipeStart {
    CommandId command = 0;
    const ControlStep* step = nullptr;
    std::vector<CommandId> later_commands;
};

/// Finds the commands that can follow each start. One recipe often serves many processes, each of which marks its turn
/// in an enumerated cell. So this follows the values of those cells, and finds out which of them occur only inside
/// recipes. It returns the tests for those values. `outer_commands` are all that can be taken outside the given
/// recipes.
std::vector<Guard> find_later_commands(const Program& program, const GuardedCommands& all,
                                       const std::vector<CommandId>& outer_commands, std::vector<RecipeStart>& starts);

/// All the commands of the control positions that a step of a recipe can lead to.
std::vector<CommandId> commands_after(const Program& program, const GuardedCommands& all, const ControlStep& step);

}  // namespace graft::engine
