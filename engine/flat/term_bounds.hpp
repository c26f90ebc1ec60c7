#pragma once

#include "engine/flat/commands.hpp"

namespace graft::engine {

struct TermBounds {
    WordRange values = any_word;
    bool is_defined = false;  ///< In every state.
};

/// Interval arithmetic on a term over cells, in the states where the command's guards hold.
TermBounds bounds_of(TermId id, const Command& command, const GuardedCommands& all, Algebra algebra);

}  // namespace graft::engine
