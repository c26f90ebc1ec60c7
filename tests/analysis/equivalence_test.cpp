#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "analysis/lts/quotient.hpp"
#include "analysis/lts/refine/signature_rounds.hpp"
#include "definitions.hpp"

namespace graft {
namespace {

constexpr std::array bisimilarities{Equivalence::strong, Equivalence::branching, Equivalence::divergence_branching,
                                    Equivalence::weak};
constexpr std::array inclusions{Equivalence::trace, Equivalence::weak_trace, Equivalence::failures};

void for_random_pairs(unsigned count, unsigned most_states, const std::function<void(const Lts&, const Lts&)>& test) {
    for (unsigned seed = 0; seed < count; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        const Lts left = definitions::random_system(random, most_states);
        test(left,
             seed % 4 == 0 ? definitions::random_system(random, most_states) : definitions::variation(random, left));
    }
}

void check_witness(const Witness& witness, const Lts& left, const Lts& right, Equivalence under) {
    CHECK(definitions::shows(left, witness, under) == (witness.side == Side::left));
    CHECK(definitions::shows(right, witness, under) == (witness.side == Side::right));
}

/// Whether the relation is known to preserve what the operator says.
bool preserves(Equivalence under, ModalFormula::Kind kind) {
    switch (kind) {
        case ModalFormula::Kind::step:
            return under == Equivalence::strong;
        case ModalFormula::Kind::until:
            return under != Equivalence::weak;
        case ModalFormula::Kind::diverges:
            return under == Equivalence::divergence_branching;
        default:
            return true;
    }
}

/// For each state, the first one in its block.
std::vector<std::size_t> leaders(const auto& blocks) {
    std::vector<std::size_t> first(blocks.size());
    std::ranges::transform(blocks, first.begin(),
                           [&](const auto& block) { return std::ranges::find(blocks, block) - blocks.begin(); });
    return first;
}

/// `length` steps a, each followed by a silent step if `stutters`, and then a step `last`.
Lts ladder(StateNumber length, bool stutters, const char* last) {
    LtsBuilder builder;
    builder.add_initial(0);
    StateNumber state = 0;
    for (; state < (stutters ? 2 : 1) * length; ++state) {
        builder.add(state, stutters && state % 2 == 1 ? tau : builder.label("a"), state + 1);
    }
    builder.add(state, builder.label(last), state + 1);
    return builder.build();
}

TEST_CASE("the bisimilarities agree with their definitions, and their witnesses hold on one side only") {
    std::map<ModalFormula::Kind, int> operators;
    std::map<std::pair<Equivalence, bool>, int> answers;
    for_random_pairs(400, 5, [&](const Lts& left, const Lts& right) {
        for (const Equivalence under : bisimilarities) {
            const bool expected = definitions::bisimilar(left, right, under);
            ++answers[{under, expected}];
            const std::optional<Witness> witness = difference(left, right, under);
            REQUIRE(equivalent(left, right, under) == expected);
            REQUIRE(!witness == expected);
            if (witness) {
                check_witness(*witness, left, right, under);
                CHECK(witness->kind != Witness::Kind::refusal);
                for (const ModalFormula::Part& part : witness->formula.parts) {
                    CHECK(preserves(under, part.kind));
                    ++operators[part.kind];
                }
            }
        }
    });
    CHECK(operators.size() == 6);
    CHECK(answers.size() == 2 * bisimilarities.size());
}

TEST_CASE("inclusion agrees with its definition, and its witnesses are the shortest") {
    std::map<Witness::Kind, int> kinds;
    for_random_pairs(400, 6, [&](const Lts& left, const Lts& right) {
        for (const Equivalence under : inclusions) {
            const auto forth = definitions::shortest_excess(left, right, under);
            const auto back = definitions::shortest_excess(right, left, under);
            const auto check = [&](const std::optional<Witness>& witness, std::size_t length) {
                REQUIRE((witness ? witness->trace.size() : SIZE_MAX) == length);
                if (witness) {
                    check_witness(*witness, left, right, under);
                    ++kinds[witness->kind];
                }
            };
            check(excess(left, right, under), forth.value_or(SIZE_MAX));
            check(difference(left, right, under), std::min(forth.value_or(SIZE_MAX), back.value_or(SIZE_MAX)));
        }
    });
    CHECK(kinds[Witness::Kind::trace] > 50);
    CHECK(kinds[Witness::Kind::refusal] > 50);
}

TEST_CASE("a reduced system is equivalent to its source, and as small as any equivalent one reduces to") {
    for_random_pairs(150, 7, [&](const Lts& left, const Lts& right) {
        for (const Equivalence under : bisimilarities) {
            const Lts quotient = reduce(right, under);
            const auto related = definitions::bisimilarity(right, under);
            CHECK(quotient.states() == std::set(related.begin(), related.end()).size());
            CHECK(definitions::bisimilar(right, quotient, under));
        }
        for (const Equivalence under : inclusions) {
            const Lts normal = reduce(right, under);
            CHECK_FALSE(definitions::shortest_excess(right, normal, under));
            CHECK_FALSE(definitions::shortest_excess(normal, right, under));
            CHECK(equivalent(left, right, under) == equivalent(reduce(left, under), normal, Equivalence::strong));
        }
    });
}

TEST_CASE("refinement by smaller halves finishes what any number of rounds began") {
    lts::Budget budget({});
    for (unsigned seed = 0; seed < 3000; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        const Lts source = definitions::variation(random, definitions::random_system(random, seed % 2 == 0 ? 12 : 80));
        const Lts system = lts::contract_silent_cycles(source, false, budget).lts;
        const LabelNumber silent = seed % 5 == 0 ? lts::none : tau;
        lts::SignatureRounds rounds(system, silent, budget);
        for (unsigned count = 0; count <= seed % 3; ++count) {
            rounds.refine();
        }
        const auto finished = leaders(lts::refine_by_smaller_halves(system, silent, rounds, budget));
        while (rounds.refine()) {
        }
        REQUIRE(finished == leaders(rounds.blocks()));
        if (seed % 16 == 0) {
            const Equivalence under = silent == tau ? Equivalence::branching : Equivalence::strong;
            REQUIRE(finished == leaders(definitions::bisimilarity(system, under)));
        }
    }
}

TEST_CASE("any two classes of branching bisimilarity have an until formula") {
    lts::Budget budget({});
    for (unsigned seed = 0; seed < 300; ++seed) {
        CAPTURE(seed);
        std::mt19937 random(seed);
        Lts left = lts::branching_quotient(definitions::random_system(random, 40), false, budget).lts;
        Lts right = left;
        left.initial = {static_cast<StateNumber>(random() % left.states())};
        right.initial = {static_cast<StateNumber>(random() % left.states())};
        if (left.initial != right.initial) {
            const lts::Sides sides{{left.initial, right.initial}};
            check_witness(lts::distinguishing_formula(left, sides, ModalFormula::Kind::until, budget), left, right,
                          Equivalence::branching);
        }
    }
}

TEST_CASE("depth costs no stack, and no round of its own over all states") {
    constexpr StateNumber length = 100'000;
    const Lts stuttering = ladder(length, true, "b");
    CHECK(reduce(stuttering, Equivalence::strong).states() == 2 * length + 2);
    CHECK(equivalent(stuttering, ladder(length, false, "b"), Equivalence::branching));
    const Witness witness = difference(stuttering, ladder(length, false, "c"), Equivalence::weak).value_or(Witness{});
    CHECK(witness.trace.size() == length + 1);
}

TEST_CASE("a silent path with a step to each rung of a ladder has no two bisimilar states") {
    constexpr StateNumber length = 100'000;
    LtsBuilder builder;
    builder.add_initial(2 * length);
    for (StateNumber rung = 1; rung <= length; ++rung) {
        builder.add(2 * rung, tau, 2 * rung - 2);
        builder.add(2 * rung, builder.label("b"), 2 * rung + 1);
        builder.add(2 * rung + 1, builder.label("a"), rung == 1 ? 0 : 2 * rung - 1);
    }
    const Lts comb = builder.build();
    CHECK(reduce(comb, Equivalence::branching).states() == comb.states());
}

TEST_CASE("an interrupt ends every reduction and comparison") {
    LtsBuilder builder;
    builder.add_initial(0);
    for (StateNumber state = 0; state < 2000; ++state) {
        builder.add(state, builder.label("a"), state + 1);
    }
    const Lts chain = builder.build();
    const std::atomic<bool> interrupt{true};
    const Effort effort{.limits = {.interrupt = &interrupt}};
    for (const Equivalence under : {Equivalence::strong, Equivalence::weak, Equivalence::failures}) {
        CHECK_THROWS_AS(reduce(chain, under, effort), Stopped);
        CHECK_THROWS_AS(difference(chain, chain, under, effort), Stopped);
    }
}

TEST_CASE("a subset construction stops at its limit") {
    LtsBuilder builder;  // The 30th label from the end is b.
    builder.add_initial(0);
    builder.add(0, builder.label("b"), 1);
    for (StateNumber state = 0; state < 30; ++state) {
        builder.add(state, builder.label("a"), state == 0 ? 0 : state + 1);
        builder.add(state, builder.label("b"), state == 0 ? 0 : state + 1);
    }
    builder.add(30, builder.label("end"), 31);
    CHECK_THROWS_AS(reduce(builder.build(), Equivalence::trace, {.limits = {.max_states = 1000}}), Stopped);
}

}  // namespace
}  // namespace graft
