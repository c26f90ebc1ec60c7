#pragma once

#include <string>

#include "rules/grammar.hpp"

namespace graft {

/// One `.graft` module that reads back to a grammar with the same state space.
std::string print_grammar(const Grammar& grammar);

}  // namespace graft
