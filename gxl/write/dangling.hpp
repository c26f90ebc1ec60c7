#pragma once

#include "rules/grammar.hpp"

namespace graft::gps_writer {

/// GROOVE checks for dangling edges in all rules or in none. Returns which it is to be; if that does not suit all,
/// those that want the check get it as negative levels.
bool unify_dangling_check(Grammar& grammar);

}  // namespace graft::gps_writer
