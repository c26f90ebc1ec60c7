#pragma once

#include <cstdint>

#include "rules/grammar.hpp"

namespace graft::oracle {

/// Small rules of every shape over `vocabulary()`, typed or not, on a random or a symmetric start graph. In some
/// grammars the type S and the edge s never change. Recipes and priorities occur, but no control program.
Grammar random_grammar(std::uint64_t seed);

/// Likewise, with a control program that has variables, functions and recipes.
Grammar random_controlled_grammar(std::uint64_t seed);

}  // namespace graft::oracle
