#include "../oracle/reference/random.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>

#include "analysis/temporal/check.hpp"
#include "analysis/temporal/parser.hpp"
#include "definitions.hpp"
#include "rules/reader.hpp"

namespace {

using namespace graft;
using namespace graft::temporal;
using definitions::Kripke;
using Kind = Formula::Kind;

constexpr const char* walker = R"rules(
type State { p: flag, q: flag }
type Edge { source: State, target: State, action: string, number: int }
type Token { at: State }
rule walk(e) "{e.action}({e.number})" { t: Token; e: Edge; e.source == t.at; t.at := e.target }
condition p { :Token -at-> s: State; s.p }
condition q { :Token -at-> s: State; s.q }
)rules";

/// A formula, and its text with every bracket.
struct Written {
    Formula formula;
    std::string text;
};

class Trial {
public:
    explicit Trial(std::uint64_t seed) : random_(seed) {
        make_system();
        for (const char action : {'a', 'b', 'c'}) {
            choose_fairness(action);
        }
    }

    Written formula(Logic logic, int depth) {
        struct Shape {
            Kind kind;
            const char* symbol;
            std::size_t operands;
        };
        constexpr std::array<Shape, 16> shapes{{{Kind::negation, "!", 1},
                                                {Kind::conjunction, "&", 2},
                                                {Kind::disjunction, "|", 2},
                                                {Kind::implication, "->", 2},
                                                {Kind::equivalence, "<->", 2},
                                                {Kind::next, "X", 1},
                                                {Kind::eventually, "F", 1},
                                                {Kind::always, "G", 1},
                                                {Kind::until, "U", 2},
                                                {Kind::weak_until, "W", 2},
                                                {Kind::release, "R", 2},
                                                {Kind::previous, "Y", 1},
                                                {Kind::weak_previous, "Z", 1},
                                                {Kind::once, "O", 1},
                                                {Kind::historically, "H", 1},
                                                {Kind::since, "S", 2}}};
        if (depth == 0 || below(8) == 0) {
            const std::string atom = std::array{"p", "q", "p", "q", "a", "$dead", "true"}.at(below(7));
            return {atom == "true" ? Formula{} : Formula::of_atom(atom), atom};
        }
        // Liveness is what fairness decides, so F and G come more often.
        const Shape shape = shapes.at(below(3) == 0 ? 6 + below(2) : below(logic == Logic::ltl ? 16 : 11));
        const Written first = formula(logic, depth - 1);
        Written whole{Formula::of(shape.kind, first.formula), shape.symbol + (" " + first.text)};
        if (shape.operands == 2) {
            const Written second = formula(logic, depth - 1);
            whole = {Formula::of(shape.kind, first.formula, second.formula),
                     '(' + first.text + ' ' + shape.symbol + ' ' + second.text + ')'};
        }
        if (logic == Logic::ltl || !is_future(shape.kind)) {
            return whole;
        }
        const bool is_universal = below(2) == 0;
        return {Formula::of(is_universal ? Kind::all_paths : Kind::some_path, whole.formula),
                (is_universal ? "A" : "E") + whole.text};
    }

    /// Looks at the system after each state, or only at its end, and with or without diving.
    temporal::Outcome decide(const std::string& text, Logic logic) {
        static const Grammar rules = read_modules({SourceFile("walker", walker)}).grammar;
        Grammar grammar = rules;
        grammar.start = start_graph();
        const Plan plan = make_plan(grammar, {.action_names = {"a", "b", "c"}},
                                    {{"", text, logic, parse_formula(SourceFile("formula", text), logic)}}, fairness_);
        const Machine machine(std::move(grammar), {},
                              {plan.needs.watched_rules.begin(), plan.needs.watched_rules.end()});
        const Schedule schedule{.first_look = below(3) == 0 ? 100U : 1U, .first_probe = below(2) == 0 ? 100U : 1U};
        temporal::Outcome outcome = check(machine, plan, {.threads = 1}, schedule).outcomes.front();
        if (outcome.evidence) {
            replay(machine, *outcome.evidence);
        }
        return outcome;
    }

    /// Where it does not matter how the path goes on, it goes on at random.
    definitions::Path path_of(const Evidence& evidence) {
        std::vector<int> edges;
        int state = 0;
        for (const Step& step : evidence.path.trace.steps) {
            edges.push_back(std::stoi(step.label.substr(2)));
            REQUIRE(system.edges[edges.back()].source == state);
            state = system.edges[edges.back()].target;
        }
        std::size_t home = evidence.prefix_steps;
        while (home == edges.size() || system.edges[edges[home]].source != state) {
            REQUIRE(evidence.end != Evidence::End::cycle);
            const auto edge = static_cast<int>(below(system.edges.size()));
            if (system.edges[edge].source == state) {
                edges.push_back(edge);
                state = system.edges[edge].target;
                for (home = evidence.prefix_steps; home < edges.size() && system.edges[edges[home]].source != state;) {
                    ++home;
                }
            }
        }
        const auto cycle = edges.begin() + static_cast<std::ptrdiff_t>(home);
        return {{edges.begin(), cycle}, {cycle, edges.end()}};
    }

    Kripke system;

private:
    std::size_t below(std::size_t bound) { return random_.below(bound); }

    void make_system() {
        system.atoms.resize(2 + below(4));
        for (int state = 0; state < std::ssize(system.atoms); ++state) {
            std::set<std::string>& atoms = system.atoms[state];
            for (const char* atom : {"p", "q"}) {
                atoms.insert(below(2) == 0 ? atom : "");
            }
            const std::size_t edges = std::array{0, 1, 1, 2, 2, 2, 2, 3}.at(below(8));
            for (std::size_t count = 0; count < edges; ++count) {
                system.edges.push_back(
                    {state, static_cast<char>('a' + below(3)), static_cast<int>(below(system.atoms.size()))});
                atoms.emplace(1, system.edges.back().action);
            }
            if (edges == 0) {
                system.edges.push_back({state, 0, state});
                atoms.insert("$dead");
            }
        }
    }

    void choose_fairness(char action) {
        if (below(3) == 0) {
            return;
        }
        const bool is_strong = below(2) == 0;
        const bool per_edge = below(3) == 0;
        (is_strong ? fairness_.strong : fairness_.weak).push_back(action + std::string(per_edge ? "(*)" : ""));
        system.fair_actions.push_back({{}, is_strong});
        for (int edge = 0; edge < std::ssize(system.edges); ++edge) {
            if (system.edges[edge].action == action) {
                (per_edge ? system.fair_actions.emplace_back(definitions::FairAction{{}, is_strong})
                          : system.fair_actions.back())
                    .edges.insert(edge);
            }
        }
    }

    [[nodiscard]] HostGraph start_graph() const {
        HostGraph graph;
        for (const std::set<std::string>& atoms : system.atoms) {
            const NodeIndex state = graph.add_node("State");
            for (const char* atom : {"p", "q"}) {
                if (atoms.contains(atom)) {
                    graph.add_flag(state, atom);
                }
            }
        }
        for (const definitions::Edge& edge : system.edges) {
            if (edge.action != 0) {
                const NodeIndex node = graph.add_node("Edge");
                graph.add_edge(node, "source", static_cast<NodeIndex>(edge.source));
                graph.add_edge(node, "target", static_cast<NodeIndex>(edge.target));
                graph.add_attribute(node, "action", std::string(1, edge.action));
                graph.add_attribute(node, "number", std::int64_t{&edge - system.edges.data()});
            }
        }
        graph.add_edge(graph.add_node("Token"), "at", NodeIndex{0});
        return graph;
    }

    oracle::Random random_;
    Fairness fairness_;
};

}  // namespace

TEST_CASE("LTL: a counterexample is fair and false, and a formula that holds has no short one") {
    constexpr std::size_t longest_path = 6;
    std::array<int, 2> verdicts{};
    for (const std::uint64_t seed : oracle::seeds(1200)) {
        Trial trial(seed);
        const Written written = trial.formula(Logic::ltl, 2 + static_cast<int>(seed % 3));
        INFO("seed ", seed, ": ", written.text);
        const temporal::Outcome outcome = trial.decide(written.text, Logic::ltl);
        const auto is_false_on = [&](const definitions::Path& path) {
            return !holds_on_path(trial.system, written.formula, path);
        };
        ++verdicts.at(outcome.holds.value() ? 1 : 0);
        if (outcome.holds.value()) {
            REQUIRE_FALSE(any_fair_path(trial.system, longest_path, is_false_on));
            continue;
        }
        const definitions::Path path = trial.path_of(outcome.evidence.value());
        REQUIRE(is_false_on(path));
        REQUIRE((outcome.evidence->end == Evidence::End::open || trial.system.is_fair(path.cycle)));
    }
    CHECK(4 * std::ranges::min(verdicts) > std::ranges::max(verdicts));
}

TEST_CASE("CTL: verdicts are those of the definitions, and a witness shows them") {
    for (const std::uint64_t seed : oracle::seeds(1200)) {
        Trial trial(seed);
        const Written written = trial.formula(Logic::ctl, 1 + static_cast<int>(seed % 3));
        INFO("seed ", seed, ": ", written.text);
        const temporal::Outcome outcome = trial.decide(written.text, Logic::ctl);
        const bool holds = outcome.holds.value();
        REQUIRE(holds == holds_in_state(trial.system, written.formula, 0));
        if (written.formula.kind == (holds ? Kind::some_path : Kind::all_paths)) {
            const definitions::Path path = trial.path_of(outcome.evidence.value());
            REQUIRE(holds_on_path(trial.system, written.formula.operands.front(), path) == holds);
            REQUIRE((outcome.evidence->end == Evidence::End::open || trial.system.is_fair(path.cycle)));
        }
    }
}
