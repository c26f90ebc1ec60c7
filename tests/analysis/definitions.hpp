#pragma once

#include <random>
#include <set>

#include "analysis/lts/equivalence.hpp"

/// The relations and the witnesses as they are defined, with no thought for speed.
namespace graft::definitions {

using States = std::set<StateNumber>;

/// With the labels tau, a and b.
Lts random_system(std::mt19937& random, unsigned most_states);
/// A similar system: some states are split, and some steps are added or lost.
Lts variation(std::mt19937& random, const Lts& lts);

/// Whether each two states are bisimilar.
std::vector<std::vector<bool>> bisimilarity(const Lts& lts, Equivalence under);
bool bisimilar(const Lts& left, const Lts& right, Equivalence under);

/// The length of a shortest trace, alone or with a refusal, that only `left` has.
std::optional<std::size_t> shortest_excess(const Lts& left, const Lts& right, Equivalence under);

/// Whether the witness is true of the system.
bool shows(const Lts& lts, const Witness& witness, Equivalence under);

}  // namespace graft::definitions
