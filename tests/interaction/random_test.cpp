#include <doctest/doctest.h>
#include <fmt/core.h>

#include <map>
#include <random>

#include "brute_force.hpp"
#include "semantics/interaction/ports/proof.hpp"
#include "semantics/interaction/stuck.hpp"
#include "support.hpp"

namespace graft::interaction::testing {
namespace {

/// Mostly trees with a port at each end of each edge, since little else can be proved.
class RandomSystem {
public:
    explicit RandomSystem(unsigned seed) : random_(seed), ports_(1 + below(4)), actions_(ports_.size()) {
        for (std::size_t child = 1; child < ports_.size(); ++child) {
            connect(below(child), child);
        }
        for (std::size_t component = 0; component < ports_.size(); ++component) {
            if (actions_[component].empty() || below(5) == 0) {
                for (const std::string& action : add_port(component, 1)) {
                    text += fmt::format("interaction {{ c{}.{} }}\n", component, action);
                }
            }
        }
        if (below(8) == 0) {
            add_wide_interaction();
        }
        for (std::size_t component = 0; component < ports_.size(); ++component) {
            text += fmt::format("component c{} {{\n{}{}}}\n", component, ports_[component], behaviour(component));
        }
    }

    std::string text;

private:
    std::size_t below(std::size_t bound) { return random_() % bound; }

    std::vector<std::string> add_port(std::size_t component, std::size_t size) {
        std::vector<std::string>& all = actions_[component];
        const std::string port = fmt::format("p{}", all.size());
        std::vector<std::string> own;
        ports_[component] += fmt::format("  port {} {{", port);
        while (own.size() < size) {
            own.push_back(all.emplace_back(fmt::format("a{}", all.size())));
            ports_[component] += ' ' + own.back();
        }
        ports_[component] += " }\n";
        if (below(12) == 0) {
            ports_[component] +=
                fmt::format("  protocol {} {{ init x x -{}-> x x -{}-> x }}\n", port, own[0], own.back());
        }
        return own;
    }

    void connect(std::size_t one, std::size_t other) {
        const std::vector<std::string> left = add_port(one, 1 + below(2));
        const std::vector<std::string> right = add_port(other, 1 + below(2));
        for (std::size_t index = 0; index < std::max(left.size(), right.size()); ++index) {
            text += fmt::format("interaction {{ c{}.{}, c{}.{} }}\n", one, left[index % left.size()], other,
                                right[index % right.size()]);
        }
    }

    void add_wide_interaction() {
        text += "interaction { c0.a0";
        for (std::size_t component = 1; component < ports_.size(); ++component) {
            text += below(3) == 0 ? "" : fmt::format(", c{}.a{}", component, below(actions_[component].size()));
        }
        text += " }\n";
    }

    std::string behaviour(std::size_t component) {
        const std::size_t states = 1 + below(3);
        std::string moves = fmt::format("  init s0 init s{}\n", below(6) == 0 ? below(states) : 0);
        for (std::size_t state = 0; state < states; ++state) {
            for (std::size_t count = below(20) == 0 ? 0 : 1 + below(4); count > 0; --count) {
                const std::size_t action = below(actions_[component].size());
                moves += fmt::format("  s{} -a{}-> s{}\n", state, action, below(states));
            }
        }
        return moves;
    }

    std::mt19937 random_;
    std::vector<std::string> ports_;
    std::vector<std::vector<std::string>> actions_;
};

TEST_CASE("no random system is proved and has a deadlock") {
    std::map<std::string, int> seen;
    for (unsigned seed = 0; seed < 1500; ++seed) {
        const std::string text = RandomSystem(seed).text;
        CAPTURE(text);
        const System system = system_of(text);
        const Proof proof = check_ports(system);
        const bool has_deadlock = global_facts(system).has_deadlock;
        REQUIRE_FALSE((proof.is_proved() && has_deadlock));
        REQUIRE(proof.premises[5].failures.empty() == makes_whole_offers(system));
        ++seen[std::string(proof.verdict())];
        seen["deadlock"] += has_deadlock ? 1 : 0;
        seen["proved with several components"] += proof.is_proved() && system.components.size() > 2 ? 1 : 0;
        if (proof.is_proved()) {
            REQUIRE(check_ports(system_of(print_system(with_derived_protocols(system, proof)))).is_proved());
        }
    }
    for (const char* outcome : {"proved", "proved with several components", "deadlock", "not-tree-like", "not-conform",
                                "not-tau-free", "pair-deadlock", "partial-offer"}) {
        CAPTURE(std::string(outcome));
        CHECK(seen[outcome] >= 20);
    }
}

TEST_CASE("the rules give the global behaviour of the definition, and its stuck components") {
    int with_stuck = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
        const std::string text = RandomSystem(seed).text;
        CAPTURE(text);
        const System system = system_of(text);
        const GlobalFacts expected = global_facts(system);
        const Machine machine = machine_of(system);
        ExploreOptions options{.threads = 1};
        StuckWatch watch(machine, options);
        Exploration found = explore(machine, options);
        REQUIRE(found.states == expected.states);
        REQUIRE(found.transitions == expected.transitions);
        REQUIRE(found.errors.size() == (expected.has_deadlock ? 1 : 0));

        found.errors.clear();
        watch.conclude(found);
        REQUIRE((found.errors.empty() ? std::vector<std::string>{} : found.errors.front().messages) == expected.stuck);
        with_stuck += expected.stuck.empty() ? 0 : 1;

        const Exploration folded = explored(system, {.symmetry = true});
        REQUIRE(folded.states <= expected.states);
        REQUIRE(folded.errors.empty() == !expected.has_deadlock);
    }
    CHECK(with_stuck >= 20);
}

}  // namespace
}  // namespace graft::interaction::testing
