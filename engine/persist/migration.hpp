#pragma once

// Checkpoints of version 1 hold their states as the keys of that release. This turns their blocks into today's.

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/machine.hpp"

namespace graft {

using NameOrder = std::vector<std::pair<LabelKind, std::string>>;

/// The grammar's types and labels, in the order in which it first mentions them.
NameOrder name_order(const Grammar& grammar);

struct Version1Search {
    /// Calls `visit` on each of its blocks, in order.
    std::function<void(const std::function<void(std::string_view)>& visit)> read_blocks;
    std::set<std::string> without;  ///< The optimisations that were off.
    /// Guesses at the `name_order` of the grammar before it was printed, the likeliest first.
    std::vector<NameOrder> orders;
};

/// Takes a block, and whether it is the search's first.
using BlockMigration = std::function<std::string(std::string_view block, bool is_first)>;

/// `machine` runs the stored grammar. The keys depended on two things that are not stored: the order of the names,
/// and a table of constants. This works them out, by checking that states are successors of their parents. It gives
/// nothing if it cannot.
std::optional<BlockMigration> migrate_version_1(const Machine& machine, const Version1Search& search);

}  // namespace graft
