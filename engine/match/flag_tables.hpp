#pragma once

#include "engine/match/code.hpp"

namespace graft::engine {

/// Gives the linked operation its `FlagTable`s, if it is a fork with enough branches that gain by them.
void add_flag_tables(Code& code, Address fork);

}  // namespace graft::engine
