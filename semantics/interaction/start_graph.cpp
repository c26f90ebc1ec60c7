#include "semantics/interaction/start_graph.hpp"

#include <algorithm>
#include <set>

#include "semantics/front_end/front_end.hpp"

namespace graft::interaction {
namespace {

/// Up to this many local states a component, on average, a flag for each is the faster mark.
constexpr std::size_t most_flags_per_component = 64;

class GraphWriter {
public:
    GraphWriter(const System& system, bool with_pointers) : with_pointers_(with_pointers) {
        has_one_start_ = std::ranges::all_of(
            system.components, [](const Component& component) { return component.behaviour.initial.size() == 1; });
        for (const Component& component : system.components) {
            add(component);
        }
        for (const Interaction& interaction : system.interactions) {
            const NodeIndex node = graph.add_node("Interaction", system.name(interaction));
            graph.add_attribute(node, "label", graph.node(node).name);
            for (const auto [component, action] : interaction) {
                graph.add_edge(node, "joins", actions_[component][action]);
            }
        }
    }

    HostGraph graph;

private:
    NodeIndex add_named(const char* type, const std::string& prefix, const std::string& name) {
        const NodeIndex node = graph.add_node(type, prefix + name);
        graph.add_attribute(node, "name", name);
        return node;
    }

    void add(const Component& component) {
        const NodeIndex self = add_named("Component", "", component.name);
        std::vector<NodeIndex>& actions = actions_.emplace_back();
        for (const Action& action : component.actions) {
            const std::string port = component.name + ':' + component.ports[action.port].name;
            graph.add_edge(actions.emplace_back(add_named("Action", port + '.', action.name)), "owner", self);
        }
        std::vector<NodeIndex> states;
        for (const std::string& state : component.behaviour.states) {
            graph.add_edge(states.emplace_back(add_named("State", component.name + '@', state)), "of", self);
        }
        for (const Index state : component.behaviour.initial) {
            graph.add_edge(self, "initially", states[state]);
            if (has_one_start_) {
                with_pointers_ ? graph.add_edge(self, "at", states[state]) : graph.add_flag(states[state], "current");
            }
        }
        for (const auto [source, action, target] : component.behaviour.moves) {
            if (action == silent) {
                graph.add_edge(states[source], "silently", states[target]);
                continue;
            }
            const NodeIndex move = graph.add_node("Move");
            graph.add_edge(states[source], "offers", move);
            graph.add_edge(move, "action", actions[action]);
            graph.add_edge(move, "to", states[target]);
        }
    }

    bool with_pointers_;
    bool has_one_start_ = false;
    std::vector<std::vector<NodeIndex>> actions_;
};

/// Adds the types whose `name` a level reads, or the empty name if it may read any.
void add_named_types(const Rule& rule, const Level& level, std::set<std::string>& types) {
    const auto may_be_name = [](const LabelPattern& label) {
        return label.kind == LabelKind::edge && (std::ranges::count(label.names, "name") != 0) != label.negated;
    };
    const auto may_have_name = [&](const Path& path, const auto& recur) -> bool {
        return (path.kind == Path::Kind::label && may_be_name(path.label)) ||
               std::ranges::any_of(path.operands, [&](const Path& operand) { return recur(operand, recur); });
    };
    for (const Edge& edge : level.edges) {
        if (may_be_name(edge.label)) {
            types.insert(rule.variables[edge.source].type);
        }
    }
    for (const PathEdge& edge : level.paths) {
        if (may_have_name(edge.path, may_have_name)) {
            types.emplace();
        }
    }
    for (const Level& child : level.children) {
        add_named_types(rule, child, types);
    }
}

void drop_unread_names(Grammar& grammar) {
    std::set<std::string> types;
    for (const Rule& rule : grammar.rules) {
        add_named_types(rule, rule.top, types);
    }
    if (!types.contains("")) {
        std::erase_if(grammar.start.edges, [&](const HostEdge& edge) {
            return edge.label == "name" && !types.contains(grammar.start.node(edge.source).type);
        });
    }
}

/// Labels would tell the interactions apart. A trace can do with the names of their nodes, which do not.
void blank_labels(Grammar& grammar) {
    for (HostEdge& edge : grammar.start.edges) {
        if (edge.label == "label") {
            edge.target = Value(std::string());
        }
    }
    for (Rule& rule : grammar.rules) {
        if (rule.name == "fire" && !rule.parameters.empty()) {
            rule.label = {Expression::of_variable(rule.parameters.front().variable)};
        }
    }
}

}  // namespace

bool prefers_pointers(const System& system) {
    std::size_t states = 0;
    for (const Component& component : system.components) {
        states += component.behaviour.states.size();
    }
    return states > most_flags_per_component * system.components.size();
}

bool is_mark(const HostEdge& edge) {
    return edge.label == "current" || edge.label == "at";
}

Grammar with_system(Grammar rules, const System& system, bool symmetry) {
    const bool with_pointers = declares_field(rules, "Component", "at");
    return with_graph(std::move(rules), GraphWriter(system, with_pointers).graph, symmetry);
}

Grammar with_graph(Grammar rules, HostGraph start, bool symmetry) {
    if (rules.initial_recipe == "begin" && std::ranges::any_of(start.edges, is_mark)) {
        rules.initial_recipe.reset();
        std::erase_if(rules.procedures, [](const Procedure& recipe) { return recipe.name == "begin"; });
        std::erase_if(rules.rules, [](const Rule& rule) { return rule.name == "choose_initial_states"; });
    }
    rules.start = std::move(start);
    rules.settings.symmetry = symmetry;
    if (symmetry) {
        drop_unread_names(rules);
        blank_labels(rules);
    }
    return rules;
}

}  // namespace graft::interaction
