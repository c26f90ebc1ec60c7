#include "engine/space/dynamic/future.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/graph/word.hpp"

namespace graft::engine {

StepBack::StepBack(const Accesses& source, std::size_t step, std::span<const Accesses::Agent> target_agents,
                   std::span<const PartFact> target_facts)
    : source_(source), origins_(source.origins[step]) {
    for (PartFact fact : target_facts) {
        fact.part.node = origins_.of(fact.part.node).value_or(StatePart::no_node);
        facts_.push_back(source.bit_of(fact));
    }
    for (const auto [observer, node] : target_agents) {
        const std::optional<std::uint32_t> origin = origins_.of(node);
        const Accesses::Agent agent{observer, origin.value_or(0)};
        const auto found = std::ranges::lower_bound(source.attempts, agent, {}, &Accesses::Attempt::agent);
        const bool is_old = origin && found != source.attempts.end() && found->agent == agent;
        attempts_.push_back(is_old ? static_cast<std::uint32_t>(found - source.attempts.begin()) : is_new);
    }
}

inline std::optional<FutureAccess> StepBack::before(const FutureAccess& access) const {
    StatePart part = access.part();
    const std::optional<std::uint32_t> node = origins_.of(part.node);
    if (!node) {
        return {};
    }
    part.node = *node;
    Needs needs;
    for_each_bit(access.needs.movers, [&](std::size_t bit) { needs.movers |= mover_bit(attempts_[bit]); });
    for_each_bit(access.needs.blockers, [&](std::size_t bit) { needs.blockers |= facts_[bit]; });
    const std::uint32_t observer = access.observer();
    return FutureAccess(part, access.is_write(), observer == FutureAccess::no_observer ? observer : attempts_[observer],
                        needs);
}

void StepBack::add_runs_with_step(const Future& later, std::size_t attempt, Future& future) const {
    for (const FutureAccess& access : later) {
        if (std::optional<FutureAccess> earlier = before(access)) {
            earlier->needs.movers |= mover_bit(attempt);
            earlier->needs.blockers |= source_.attempts[attempt].blockers;
            future.push_back(*earlier);
        }
    }
}

void StepBack::add_runs_without(const Future& later, const AttemptSet& set, Future& future) const {
    // Without the step, the agents that it creates are not there.
    const auto is_out = [&](std::size_t attempt) { return attempts_[attempt] == is_new || set[attempts_[attempt]]; };
    std::uint64_t excluded = 0;
    for (std::size_t attempt = 0; attempt < attempts_.size(); ++attempt) {
        excluded |= is_out(attempt) ? mover_bit(attempt) : 0;
    }
    for (const FutureAccess& access : later) {
        if ((access.needs.movers & excluded) == 0 &&
            (access.observer() == FutureAccess::no_observer || !is_out(access.observer()))) {
            if (const std::optional<FutureAccess> earlier = before(access)) {
                future.push_back(*earlier);
            }
        }
    }
}

FactSet lasting_facts(const Accesses& state, const Future& runs) {
    FactSet lasting = state.true_facts;
    for (FactSet before = 0; lasting != 0 && std::exchange(before, lasting) != lasting;) {
        for (const FutureAccess& access : runs) {
            if (access.is_write() && (access.needs.blockers & lasting) == 0) {
                for_each_bit(lasting, [&](std::size_t bit) {
                    lasting &= ~(FactSet{state.facts[bit].part == access.part()} << bit);
                });
            }
        }
    }
    return lasting;
}

void FutureMinimiser::Entry::add(Needs needs) {
    const std::span<Needs> known(sets.data(), size);
    if (std::ranges::any_of(known, [&](Needs other) { return needs.include(other); })) {
        return;
    }
    const auto is_greater = [&](Needs other) { return other.include(needs); };
    size = static_cast<std::size_t>(std::remove_if(known.begin(), known.end(), is_greater) - known.begin());
    if (size < most_sets) {
        sets[size++] = needs;
        return;
    }
    const auto common = [&](Needs other) {
        return Needs{needs.movers & other.movers, needs.blockers & other.blockers};
    };
    const auto common_size = [&](Needs other) {
        return std::popcount(common(other).movers) + std::popcount(common(other).blockers);
    };
    add(common(*std::ranges::max_element(sets, {}, common_size)));
}

void FutureMinimiser::minimise(const Future& gathered, Future& result) {
    table_.resize(std::max(table_.size(), std::bit_ceil(2 * gathered.size() + 1)));
    const std::size_t mask = std::bit_ceil(2 * gathered.size() + 1) - 1;
    entries_.clear();
    ++stamp_;
    for (const FutureAccess& access : gathered) {
        std::size_t probe = scatter(access.key()) >> 32U & mask;
        while (table_[probe].stamp == stamp_ && entries_[table_[probe].entry].access.key() != access.key()) {
            probe = (probe + 1) & mask;
        }
        if (table_[probe].stamp != stamp_) {
            table_[probe] = {stamp_, static_cast<std::uint32_t>(entries_.size())};
            entries_.push_back({access});
        }
        entries_[table_[probe].entry].add(access.needs);
    }
    result.clear();
    for (Entry& entry : entries_) {
        for (const Needs needs : std::span(entry.sets).first(entry.size)) {
            entry.access.needs = needs;
            result.push_back(entry.access);
        }
    }
}

}  // namespace graft::engine
