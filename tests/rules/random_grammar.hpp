#pragma once

#include "rules/grammar.hpp"

namespace graft::testing {

/// A small valid grammar, typed for an even seed, with nested rules and names that need quoting.
Grammar random_grammar(unsigned seed);

}  // namespace graft::testing
