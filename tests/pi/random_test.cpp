#include <doctest/doctest.h>

#include <map>
#include <set>

#include "analysis/game/solver.hpp"
#include "random_terms.hpp"
#include "semantics/pi/front_end.hpp"
#include "semantics/pi/start_graph.hpp"
#include "support.hpp"

namespace graft::pi::testing {
namespace {

/// Plays one game by itself, so that no answer follows from another, and shortcuts are taken from the start.
std::optional<bool> play(const std::string& text, const Equivalence& equivalence, bool with_shortcuts,
                         game::Work budget = UINT64_MAX) {
    static std::map<std::vector<std::string>, Grammar> rules;
    const auto [place, is_new] = rules.try_emplace(equivalence.modules(with_shortcuts));
    if (is_new) {
        std::vector<SourceFile> roots;
        for (const std::string& module : place->first) {
            roots.push_back(library().source(module));
        }
        place->second = read_rules(roots);
    }
    Grammar grammar = place->second;
    grammar.start = game_graph(program_of(text));
    const std::optional<game::Player> winner = game::Solver(Machine(std::move(grammar)), {.threads = 1}).solve(budget);
    return winner ? std::optional(winner == game::Player::defender) : std::nullopt;
}

TEST_CASE("each game agrees with the naive checker, and the answers keep to the inclusions") {
    const std::vector<Equivalence> ten = all_equivalences();
    std::set<std::vector<bool>> patterns;
    for (const std::uint64_t seed : oracle::seeds(30)) {
        const auto [left, right] = naive::RandomTerms(seed).near_pair(seed % 3);
        const std::string text = test_of(naive::text(left), naive::text(right));
        INFO("seed ", seed, ": ", text);
        std::vector<bool> answers;
        for (const Equivalence& equivalence : ten) {
            INFO(equivalence.name());
            answers.push_back(play(text, equivalence, (seed + answers.size()) % 2 == 0).value());
            CHECK(answers.back() == naive::are_equivalent(left, right, equivalence));
        }
        for (std::size_t finer = 0; finer < ten.size(); ++finer) {
            for (std::size_t coarser = 0; coarser < ten.size(); ++coarser) {
                CHECK((!ten[finer].implies(ten[coarser]) || !answers[finer] || answers[coarser]));
            }
        }
        patterns.insert(answers);
    }
    CHECK(patterns.size() >= 6);
}

TEST_CASE("with replication, a difference within three rounds is found, and no other is") {
    constexpr int rounds = 3;
    std::map<std::optional<bool>, int> outcomes;
    for (const std::uint64_t seed : oracle::seeds(30)) {
        const auto [left, right] = naive::RandomTerms(seed, true).near_pair(1 + seed % 2);
        const std::string text = test_of(naive::text(left), naive::text(right));
        const Equivalence equivalence = all_equivalences()[seed % 3];
        INFO("seed ", seed, ": ", text, " under ", equivalence.name());
        const bool seem_equivalent = naive::are_equivalent(left, right, equivalence, rounds);
        const std::optional<bool> answer =
            play(text, equivalence, seem_equivalent, seem_equivalent ? 3000 : UINT64_MAX);
        ++outcomes[answer];
        if (!seem_equivalent) {
            CHECK(answer == false);
        } else if (answer == false) {
            CHECK(!naive::are_equivalent(left, right, equivalence, rounds + 2));
        }
    }
    CHECK(outcomes[true] >= 3);
    CHECK(outcomes[false] >= 3);
}

TEST_CASE("the standard laws hold") {
    const Equivalence strong = equivalence_named("strong-late-congruence").value();
    const Equivalence weak = equivalence_named("weak-late-congruence").value();
    for (const std::uint64_t seed : oracle::seeds(3)) {
        naive::RandomTerms random(seed);
        const std::string p = naive::text(random.process(2));
        const std::string q = naive::text(random.process(2));
        const std::string m = naive::text(random.sum(2));
        const std::string n = naive::text(random.sum(2));
        const auto law = [&](const Equivalence& equivalence, const std::string& left, const std::string& right) {
            // Under a prefix, the graphs of the two sides differ, whatever they come to later.
            const std::string text = test_of("c(a).(" + left + ")", "c(a).(" + right + ")");
            INFO(text);
            CHECK(play(text, equivalence, false) == true);
        };
        law(strong, p + " | (" + q + " | 0)", q + " | " + p);
        law(strong, "(" + m + " + (" + n + " + 0))", "((" + n + " + " + m + ") + " + n + ")");
        law(strong, "^b ^z (z<b> | z(x)." + p + ")", "^b _t." + p);
        law(strong, "^z (" + p + " | a<z>.z(x))", p + " | ^y a<y>.y(x)");
        law(strong, "([a=b]_t." + p + " + [a#b]_t." + p + ")", "_t." + p);
        law(strong, "a<b> | b(x)." + q, "((a<b>.b(x)." + q + " + b(x).(a<b> | " + q + ")) + [a=b]_t." + q + ")");
        law(weak, "b<a>._t." + p, "b<a>." + p);
        law(weak, "(" + m + " + _t." + m + ")", "_t." + m);
        law(weak, "(b(x).(" + m + " + _t." + q + ") + b(x)." + q + ")", "b(x).(" + m + " + _t." + q + ")");
    }
}

}  // namespace
}  // namespace graft::pi::testing
