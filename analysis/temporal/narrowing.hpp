#pragma once

#include "analysis/temporal/vocabulary.hpp"
#include "rules/grammar.hpp"

namespace graft::temporal {

/// Makes a condition match only with the integers that the atoms give it, as `eats(1)` does. The steps that change it
/// for other arguments can then be merged and reduced. The atoms keep their truth in every state.
void narrow_conditions(Grammar& grammar, const std::vector<Atom>& atoms);

}  // namespace graft::temporal
