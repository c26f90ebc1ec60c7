#include "engine/space/dynamic/persistent_sets.hpp"

#include <algorithm>

#include "base/containers.hpp"
#include "engine/graph/word.hpp"

namespace graft::engine {
namespace {

std::uint64_t signature_of(const Accesses& state, const AttemptSet& set) {
    std::uint64_t signature = 0;
    for (std::size_t index = set.find_first(); index != AttemptSet::npos; index = set.find_next(index)) {
        signature += scatter(state.attempts[index].signature);
    }
    return signature;
}

}  // namespace

AttemptSet PersistentSetChooser::choose(const Accesses& state) const {
    const std::vector<Accesses::Attempt>& attempts = state.attempts;
    const auto size = static_cast<std::uint32_t>(attempts.size());
    std::vector<std::vector<std::uint32_t>> companions(size);
    for (std::uint32_t writer = 0; writer < size; ++writer) {
        for (std::uint32_t index = 0; index < size && !attempts[writer].writes.empty(); ++index) {
            const Accesses::Attempt& reader = attempts[index];
            if (index == writer || !overlap(attempts[writer].writes, reader.reads)) {
                continue;
            }
            companions[index].push_back(writer);
            // An agent that a fact blocks may well stay blocked as long as the set does not move.
            if ((reader.blockers & state.true_facts) == 0 || overlap(attempts[writer].writes, reader.context)) {
                companions[writer].push_back(index);
            }
        }
    }
    const auto add = [&](std::uint32_t member, AttemptSet& set) {
        for (std::vector<std::uint32_t> open{member}; !open.empty();) {
            const std::uint32_t next = open.back();
            open.pop_back();
            if (!set.test_set(next)) {
                append(open, companions[next]);
            }
        }
    };
    AttemptSet best = ~AttemptSet(size);
    // The signature breaks ties, so that different states take the same of two independent steps first.
    std::pair<std::size_t, std::uint64_t> least(state.origins.size(), 0);
    for (std::uint32_t seed = 0; seed < size; ++seed) {
        if (attempts[seed].steps == 0) {
            continue;
        }
        AttemptSet set(size);
        add(seed, set);
        for (std::size_t members = 0; std::exchange(members, set.count()) != set.count();) {
            const auto known = missing_.find(signature_of(state, set));
            for (std::uint32_t index = 0; known != missing_.end() && index < size; ++index) {
                if (!set[index] && std::ranges::count(known->second, attempts[index].signature) != 0) {
                    add(index, set);
                }
            }
        }
        std::pair<std::size_t, std::uint64_t> rank(0, attempts[seed].signature);
        for (std::size_t index = set.find_first(); index != AttemptSet::npos; index = set.find_next(index)) {
            rank.first += attempts[index].is_visible ? state.origins.size() : attempts[index].steps;
        }
        if (rank < least) {
            least = rank;
            best = std::move(set);
        }
    }
    return best;
}

void PersistentSetChooser::learn(const Accesses& state, const AttemptSet& set, std::size_t missing) {
    std::vector<std::uint64_t>& known = missing_[signature_of(state, set)];
    if (std::ranges::count(known, state.attempts[missing].signature) == 0) {
        known.push_back(state.attempts[missing].signature);
    }
}

}  // namespace graft::engine
