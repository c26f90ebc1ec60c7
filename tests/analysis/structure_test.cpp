#include <doctest/doctest.h>

#include <array>
#include <random>
#include <set>

#include "analysis/structure/agglomeration.hpp"
#include "analysis/structure/certificates.hpp"
#include "analysis/structure/deadlock_freedom.hpp"

namespace graft::structure {
namespace {

using Values = std::vector<std::int64_t>;

void ignore_work(std::size_t /*work*/) {}

std::optional<DeadlockProof> prove(const CounterSystem& system) {
    DeadlockProver prover(system, ignore_work);
    while (prover.refine()) {
    }
    return prover.proof();
}

Access arc(CounterId place, std::int64_t takes, std::int64_t gives) {
    return {place, {.low = takes}, gives - takes};
}

/// Mostly nets whose transitions keep the number of tokens, with some read, inhibitor and reset arcs.
CounterSystem random_system(std::mt19937& random) {
    const auto below = [&](std::size_t bound) { return static_cast<std::uint32_t>(random() % bound); };
    CounterSystem system{.initial = Values(3 + below(5))};
    std::ranges::generate(system.initial, [&] { return below(5) / 2; });
    system.commands.resize(system.initial.size() + below(8));
    for (Command& command : system.commands) {
        std::vector<std::pair<std::int64_t, std::int64_t>> arcs(system.initial.size());
        for (std::uint32_t tokens = 1 + below(5) / 3; tokens > 0; --tokens) {
            arcs[below(arcs.size())].first += below(20) == 0 ? 2 : 1;
            arcs[below(arcs.size())].second += below(20) == 0 ? 2 : 1;
        }
        for (CounterId place = 0; place < arcs.size(); ++place) {
            Access access = arc(place, arcs[place].first, arcs[place].second);
            if (const std::uint32_t kind = below(50); kind < 2) {
                access.guard.high = access.guard.low + kind;
            } else if (kind == 2) {
                access = {place, access.guard, std::nullopt, {arcs[place].second, arcs[place].second}};
            } else if (arcs[place].first + arcs[place].second == 0) {
                continue;
            }
            command.accesses.push_back(access);
        }
    }
    return system;
}

bool finds_deadlock(const CounterSystem& system, std::size_t most_states = 300) {
    std::set<Values> seen{system.initial};
    std::vector<Values> queue{system.initial};
    for (std::size_t next = 0; next < queue.size() && next < most_states; ++next) {
        bool is_dead = true;
        for (const Command& command : system.commands) {
            Values values = queue[next];
            bool is_enabled = true;
            for (const Access& access : command.accesses) {
                std::int64_t& value = values[access.counter];
                is_enabled = is_enabled && access.guard.contains(value);
                value = access.offset ? value + *access.offset : access.assigned.low;
            }
            is_dead = is_dead && !is_enabled;
            if (is_enabled && seen.insert(values).second) {
                queue.push_back(values);
            }
        }
        if (is_dead) {
            return true;
        }
    }
    return false;
}

/// Tokens go round three places.
CounterSystem ring(std::int64_t tokens) {
    CounterSystem system{.initial = {tokens, 0, 0}};
    for (CounterId place = 0; place < 3; ++place) {
        system.commands.push_back({{arc(place, 1, 0), arc((place + 1) % 3, 0, 1)}});
    }
    restrict_to_reachable(system);
    return system;
}

}  // namespace

TEST_CASE("no random system with a deadlock is proved free of one, and most others are") {
    std::mt19937 random(1);
    std::size_t dead = 0;
    std::size_t live = 0;
    std::size_t proved = 0;
    std::size_t with_traps = 0;
    for (int round = 0; round < 1000; ++round) {
        const CounterSystem system = random_system(random);
        const std::optional<DeadlockProof> proof = prove(system);
        const bool has_deadlock = finds_deadlock(system);
        CAPTURE(round);
        CHECK_FALSE((proof && has_deadlock));
        ++(has_deadlock ? dead : live);
        proved += proof ? 1 : 0;
        with_traps += proof && proof->traps != 0 ? 1 : 0;
    }
    CHECK(dead > 100);
    CHECK(live > 100);
    CHECK(proved * 10 > live * 8);
    CHECK(with_traps > 5);
}

TEST_CASE("agglomeration neither loses a deadlock nor makes one") {
    std::mt19937 random(2);
    std::array<std::size_t, 2> fused{};
    for (int round = 0; round < 6000; ++round) {
        CounterSystem system = random_system(random);
        system.commands.resize(std::min<std::size_t>(system.commands.size(), system.initial.size() + 1));
        restrict_to_reachable(system);
        CounterSystem smaller = system;
        if (agglomerate(smaller, ignore_work) != 0) {
            const bool has_deadlock = finds_deadlock(system);
            CAPTURE(round);
            // The same deadlock may lie deeper in the one than in the other.
            CHECK(
                (finds_deadlock(smaller) == has_deadlock || finds_deadlock(has_deadlock ? smaller : system, 100'000)));
            ++fused[has_deadlock ? 1 : 0];
        }
    }
    CHECK(std::ranges::min(fused) > 100);
}

TEST_CASE("a ring agglomerates to one command") {
    CHECK(prove(ring(1)).value().agglomerations == 2);
}

TEST_CASE("a proof says whether the counters are bounded") {
    CounterSystem system = ring(1'000'000'000'000);
    CHECK(prove(system).value().is_bounded);
    system.commands.push_back({{arc(0, 1, 2)}});
    CHECK_FALSE(prove(system).value().is_bounded);
}

TEST_CASE("a command that may be disabled within its guards keeps no deadlock away") {
    CounterSystem system = ring(1);
    system.commands.back().is_exact = false;
    CHECK_FALSE(prove(system));
}

TEST_CASE("false certificates are rejected") {
    const CounterSystem system = ring(2);
    const CertificateChecker checker(system);
    const Invariant tokens{{0, 1}, {1, 1}, {2, 1}};
    CHECK(checker.excludes(tokens, {{1, false, 3}}));
    CHECK_FALSE(checker.excludes(tokens, {{1, false, 2}}));
    CHECK_FALSE(checker.excludes({{1, 1}}, {{1, false, 2}}));
    CHECK_FALSE(checker.excludes({{0, -1}, {1, -1}, {2, -1}}, {{0, true, 0}, {1, true, 0}}));

    CHECK(checker.is_never_entered({{0, true, 0}, {1, true, 0}, {2, true, 0}}));
    CHECK_FALSE(checker.is_never_entered({{0, true, 0}, {1, true, 0}}));
    CHECK_FALSE(CertificateChecker(ring(0)).is_never_entered({{0, true, 0}, {1, true, 0}, {2, true, 0}}));

    std::vector<ProofStep> steps{{{1, 2}, true}, {{1, -2}, true}, {{-1, 2}, true}, {{-1, -2}, true}};
    CHECK_FALSE(is_refutation(steps, 2, ignore_work));
    steps.push_back({{1}});
    CHECK(is_refutation(steps, 2, ignore_work));
    steps.erase(steps.begin());
    CHECK_FALSE(is_refutation(steps, 2, ignore_work));
}

}  // namespace graft::structure
