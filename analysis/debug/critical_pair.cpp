// The engine itself decides whether two steps commute on a graph, so every construct of the rules counts. The graphs
// to try are glued from the two patterns, as in critical pair analysis. Paths, functions and the later rules of a
// recipe have no pattern to glue, so some reachable states are tried too. What is found is then made as small as
// possible.

#include "analysis/debug/critical_pair.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "analysis/debug/overlaps.hpp"
#include "analysis/debug/probe.hpp"
#include "analysis/debug/question.hpp"
#include "base/source.hpp"
#include "engine/explore.hpp"
#include "engine/simulator.hpp"
#include "engine/watchdog.hpp"
#include "rules/check.hpp"
#include "rules/model/traversal.hpp"
#include "rules/model/type_hierarchy.hpp"

namespace graft {
namespace {

constexpr std::uint64_t most_overlaps_tried = 3000;
constexpr std::uint64_t most_states_tried = 300;
constexpr std::size_t most_steps_compared = 40;

/// The rules and procedures that a call can come to, in the order in which it mentions them.
struct Callees {
    Callees(const Grammar& grammar, const std::string& name) { add(grammar, name); }

    void add(const Grammar& grammar, const std::string& name) {
        const auto procedure = std::ranges::find(grammar.procedures, name, &Procedure::name);
        if (!names.insert(name).second) {
            return;
        }
        if (procedure != grammar.procedures.end()) {
            for_each_statement(procedure->body, [&](const Statement& call) { add(grammar, call.callee); });
        } else if (const Rule* rule = debug::rule_named(grammar, name)) {
            rules.push_back(rule);
        }
    }

    std::set<std::string> names;
    std::vector<const Rule*> rules;
};

/// The labels and node types that some rules use, and those among them that they change.
struct NamesUsed {
    NamesUsed(const Grammar& grammar, std::vector<const Rule*> rules) {
        for (std::size_t next = 0; next < rules.size(); ++next) {
            const Rule& rule = *rules[next];
            for_each_function_call(rule, [&](const Expression& call) {
                for (const Rule& definition : grammar.functions) {
                    if (definition.name == call.function() && std::ranges::count(rules, &definition) == 0) {
                        rules.push_back(&definition);
                    }
                }
            });
            has_any_label |= rule.forbids_dangling;
            for_each_level(rule.top, [&](const Level& level) { add(rule, level); });
        }
    }

    void add(const Rule& rule, const Level& level) {
        const auto note = [&](const LabelPattern& label, bool is_changed) {
            has_any_label |= label.negated || label.variable.has_value();
            labels.insert(label.names.begin(), label.names.end());
            changed_labels.insert(label.names.begin(), is_changed ? label.names.end() : label.names.begin());
        };
        std::ranges::for_each(level.edges, [&](const Edge& edge) { note(edge.label, edge.erased); });
        std::ranges::for_each(level.created_edges, [&](const Edge& edge) { note(edge.label, true); });
        for (const PathEdge& edge : level.paths) {
            types.insert("");  // It may pass any node.
            for_each_subterm(edge.path, [&](const Path& part) { note(part.label, false); });
        }
        for (const VariableId id : level.variables) {
            if (rule.variables[id].kind == Variable::Kind::node) {
                types.insert(rule.variables[id].type);
            }
        }
        std::ranges::for_each(level.erased_nodes,
                              [&](VariableId id) { changed_types.insert(rule.variables[id].type); });
        for (const CreatedNode& node : level.created_nodes) {
            changed_types.insert(rule.variables[node.variable].type);
        }
        has_any_label |= !level.mergers.empty();
    }

    [[nodiscard]] bool can_affect(const NamesUsed& other, const TypeHierarchy& hierarchy) const {
        const auto is_used_type = [&](const std::string& type) {
            return std::ranges::any_of(other.types, [&](const std::string& used) {
                return type.empty() || used.empty() || type == used || hierarchy.overlap(type, used);
            });
        };
        return has_any_label || std::ranges::any_of(changed_types, is_used_type) ||
               std::ranges::any_of(changed_labels,
                                   [&](const std::string& label) { return other.labels.contains(label); });
    }

    std::set<std::string> labels;
    std::set<std::string> changed_labels;
    std::set<std::string> types;
    std::set<std::string> changed_types;
    bool has_any_label = false;
};

void require_action(const Grammar& grammar, const std::string& name) {
    const auto procedure = std::ranges::find(grammar.procedures, name, &Procedure::name);
    if (procedure == grammar.procedures.end() && debug::rule_named(grammar, name) == nullptr) {
        std::vector<std::string> names;
        std::ranges::transform(grammar.rules, std::back_inserter(names), &Rule::name);
        std::ranges::transform(grammar.procedures, std::back_inserter(names), &Procedure::name);
        throw InputError({}, fmt::format("there is no rule or recipe '{}'{}", name, did_you_mean(name, names)));
    }
    if (procedure != grammar.procedures.end() &&
        (procedure->kind != Procedure::Kind::recipe ||
         std::ranges::count(procedure->parameters, Direction::in, &Parameter::direction) != 0)) {
        throw InputError(procedure->place,
                         fmt::format("{} is no single step without arguments; name one of its rules", name));
    }
}

/// Runs two actions, and nothing else, on one graph after another.
class PairTester {
public:
    PairTester(const Grammar& grammar, std::array<std::string, 2> actions, const Limits& limits)
        : actions_(std::move(actions)),
          limits_(limits),
          watchdog_(limits),
          blank_{.settings = grammar.settings, .types = grammar.types, .functions = grammar.functions} {
        Callees callees(grammar, actions_[0]);
        callees.add(grammar, actions_[1]);
        for (const Rule* original : callees.rules) {
            // An error rule or a condition is a step that changes nothing.
            Rule& rule = blank_.rules.emplace_back(
                Rule{original->name, Role::step, original->variables, original->parameters, original->top});
            rule.injective = original->injective;
            rule.forbids_dangling = original->forbids_dangling;
            for (Parameter& parameter : rule.parameters) {
                parameter.direction = parameter.direction == Direction::in ? Direction::in_or_out : parameter.direction;
            }
        }
        std::ranges::copy_if(grammar.procedures, std::back_inserter(blank_.procedures),
                             [&](const Procedure& procedure) { return callees.names.contains(procedure.name); });
        Statement choice{.kind = Statement::Kind::choice};
        for (const std::string& action : std::set(actions_.begin(), actions_.end())) {
            choice.children.push_back({.kind = Statement::Kind::call, .callee = action});
        }
        blank_.main = Procedure{.body = {Statement::Kind::alap, {std::move(choice)}}};
        if (const std::vector<Diagnostic> flaws = check_grammar(blank_); !flaws.empty()) {
            throw InputError({}, "these rules cannot be matched without their callers: " + flaws.front().message);
        }
        blank_.is_checked = true;
        blank_.types.edges.clear();
        blank_.settings.symmetry = false;
        blank_.settings.arithmetic_policy = blank_.settings.type_policy = Policy::ignore;
    }

    std::optional<CriticalPair> test(const HostGraph& graph) {
        watchdog_.check();
        Grammar grammar = blank_;
        grammar.start = graph;
        Simulator simulator(Machine(std::move(grammar), debug::no_optimisations()), limits_);
        std::array<std::vector<Branch>, 2> branches;
        for (const Step& step : simulator.steps()) {
            for (std::size_t side = 0; side < 2; ++side) {
                if (step.action == actions_.at(side) && branches.at(side).size() < most_steps_compared) {
                    branches.at(side).push_back(follow(simulator, step, actions_.at(1 - side)));
                }
            }
        }
        for (const Branch& left : branches[0]) {
            for (const Branch& right : branches[1]) {
                if (left.step.choice != right.step.choice &&
                    std::ranges::find_first_of(left.keys, right.keys) == left.keys.end()) {
                    return CriticalPair{
                        graph, {side_of(simulator, graph, left, right), side_of(simulator, graph, right, left)}};
                }
            }
        }
        return {};
    }

    /// Takes out runs of nodes and then of edges, first long ones and then ever shorter.
    CriticalPair shrink(CriticalPair pair) {
        for (bool has_shrunk = true; std::exchange(has_shrunk, false);) {
            for (const bool of_nodes : {true, false}) {
                const auto size = [&] { return of_nodes ? pair.graph.nodes.size() : pair.graph.edges.size(); };
                for (std::size_t length = size() / 2 + 1; length != 0; length /= 2) {
                    for (std::size_t first = 0; first < size();) {
                        std::optional<CriticalPair> smaller =
                            test(without(pair.graph, of_nodes, first, std::min(first + length, size())));
                        has_shrunk |= smaller.has_value();
                        first += smaller ? 0 : length;
                        pair = std::move(smaller).value_or(std::move(pair));
                    }
                }
            }
        }
        return pair;
    }

private:
    /// A step, and the steps of the other action that can follow.
    struct Branch {
        Step step;
        std::vector<Step> next;
        std::vector<std::string> keys;
    };

    static Branch follow(Simulator& simulator, const Step& step, const std::string& other) {
        Branch branch{step};
        simulator.restart();
        simulator.take(step.choice);
        for (const Step& next : simulator.steps()) {
            if (next.action == other) {
                simulator.take(next.choice);
                branch.next.push_back(next);
                branch.keys.push_back(simulator.key());
                simulator.undo();
            }
        }
        return branch;
    }

    static CriticalPair::Side side_of(Simulator& simulator, const HostGraph& graph, const Branch& own,
                                      const Branch& other) {
        const auto old_nodes = [&](const Step& step) {
            std::vector<std::string> nodes;
            for (const Binding& binding : step.applications.front().bindings) {
                const auto* node = std::get_if<NodeName>(&binding.value);
                if (node != nullptr && std::ranges::count(graph.nodes, node->name, &HostNode::name) != 0) {
                    nodes.push_back(binding.variable + "=" + node->name);
                }
            }
            return nodes;
        };
        const auto same = std::ranges::find(own.next, old_nodes(other.step), old_nodes);
        simulator.restart();
        simulator.take(own.step.choice);
        CriticalPair::Side side{own.step.applications.front(), own.step.action, same == own.next.end(),
                                simulator.graph()};
        if (same != own.next.end()) {
            simulator.take(same->choice);
            side.after_both = simulator.graph();
        }
        return side;
    }

    static HostGraph without(HostGraph graph, bool of_nodes, std::size_t first, std::size_t last) {
        const auto erase_run = [&](auto& items) {
            items.erase(items.begin() + static_cast<std::ptrdiff_t>(first),
                        items.begin() + static_cast<std::ptrdiff_t>(last));
        };
        if (!of_nodes) {
            erase_run(graph.edges);
            return graph;
        }
        erase_run(graph.nodes);
        const auto survives = [&](NodeIndex& node) {
            const auto index = static_cast<std::size_t>(node);
            node = static_cast<NodeIndex>(index < last ? index : index - (last - first));
            return index < first || index >= last;
        };
        for (HostEdge& edge : std::exchange(graph.edges, {})) {
            auto* const target = std::get_if<NodeIndex>(&edge.target);
            if (survives(edge.source) && (target == nullptr || survives(*target))) {
                graph.edges.push_back(std::move(edge));
            }
        }
        return graph;
    }

    std::array<std::string, 2> actions_;
    Limits limits_;
    engine::Watchdog watchdog_;
    Grammar blank_;
};

/// A created node's name would clash with those of the nodes that the two steps create.
HostGraph with_plain_names(HostGraph graph) {
    std::set<std::string> taken;
    for (HostNode& node : graph.nodes) {
        std::erase(node.name, '#');
        while (node.name.empty() || !taken.insert(node.name).second) {
            node.name += node.name.empty() ? "n" : "_";
        }
    }
    return graph;
}

}  // namespace

Interference find_interference(const Machine& machine, const std::string& left, const std::string& right,
                               const Limits& limits) {
    const Grammar& grammar = machine.grammar();
    require_action(grammar, left);
    require_action(grammar, right);
    Interference result{{left, right}};
    const Callees lefts(grammar, left);
    const Callees rights(grammar, right);
    const TypeHierarchy hierarchy(grammar.types);
    const NamesUsed of_left(grammar, lefts.rules);
    const NamesUsed of_right(grammar, rights.rules);
    result.are_disjoint = !of_left.can_affect(of_right, hierarchy) && !of_right.can_affect(of_left, hierarchy);
    if (result.are_disjoint || lefts.rules.empty() || rights.rules.empty()) {
        return result;
    }
    PairTester tester(grammar, result.actions, limits);
    debug::any_overlap(grammar, *lefts.rules.front(), *rights.rules.front(), [&](const HostGraph& graph) {
        result.pair = tester.test(graph);
        return ++result.overlaps == most_overlaps_tried || result.pair;
    });
    const bool needs_search = !result.pair;
    if (needs_search) {
        // Depth first gets past the setting up, to where several steps are possible.
        const auto test_state = [&](const StateView& state) {
            result.pair = tester.test(with_plain_names(state.graph()));
            return ++result.states != most_states_tried && !result.pair;
        };
        const Exploration search = explore(
            machine,
            {.threads = 1, .limits = limits, .order = SearchOrder::depth_first, .detail = {}, .on_state = test_state});
        if (search.stop == StopReason::timeout || search.stop == StopReason::interrupted) {
            throw Stopped(search.stop);
        }
    }
    if (result.pair) {
        result.pair = tester.shrink(std::move(*result.pair));
        result.pair->is_from_search = needs_search;
    }
    return result;
}

}  // namespace graft
