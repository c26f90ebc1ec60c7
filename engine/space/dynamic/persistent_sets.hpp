#pragma once

#include <unordered_map>

#include "engine/space/dynamic/future.hpp"

namespace graft::engine {

/// Guesses which sets of agents are persistent, and learns from the guesses that were wrong. The check of a guess sees
/// only the states after the set's steps. So it relies on the set having no visible step, and on its holding each agent
/// that one of its steps deletes.
class PersistentSetChooser {
public:
    /// The set with the fewest steps among those that are closed under conflicts and have no visible step. It is the
    /// whole if no such set leaves a step out.
    [[nodiscard]] AttemptSet choose(const Accesses& state) const;
    /// From now on, a set like this one gets the attempts like that one as well.
    void learn(const Accesses& state, const AttemptSet& set, std::size_t missing);

    void forget() { missing_.clear(); }

private:
    std::unordered_map<std::uint64_t, std::vector<std::uint64_t>> missing_;  ///< All are signatures.
};

}  // namespace graft::engine
