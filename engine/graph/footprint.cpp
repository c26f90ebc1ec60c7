#include "engine/graph/footprint.hpp"

#include <algorithm>

#include "base/containers.hpp"

namespace graft::engine {
namespace {

constexpr TagSet value_tags = tag_bit(Tag::small_integer) | tag_bit(Tag::boolean) | tag_bit(Tag::large_integer) |
                              tag_bit(Tag::real) | tag_bit(Tag::string);

bool replaces(const Edge& created, const Edge& matched) {
    return matched.erased && matched.source == created.source && matched.label == created.label;
}

TagSet tags_of_target(const std::optional<Expression>& target, const Rule& rule) {
    if (!target) {
        return tag_bit(Tag::special);
    }
    if (target->kind == Expression::Kind::constant) {
        return tags_of(sort_of(target->constant));
    }
    if (target->kind == Expression::Kind::operation) {
        return value_tags;
    }
    const Variable& variable = rule.variables[target->variable];
    return variable.kind == Variable::Kind::node ? tag_bit(Tag::node) : tags_of(variable.sort);
}

}  // namespace

bool may_store_undefined(const Grammar& grammar, const Expression& target) {
    return !grammar.settings.strict && target.kind == Expression::Kind::operation;
}

StartGraph::StartGraph(const HostGraph& graph, Algebra algebra, const Vocabulary& vocabulary, ValueTable& constants) {
    types.reserve(graph.nodes.size());
    edges.reserve(graph.edges.size());
    for (const HostNode& node : graph.nodes) {
        types.push_back(vocabulary.type(node.type));
    }
    for (const HostEdge& edge : graph.edges) {
        Word end = nowhere;
        if (const auto* node = std::get_if<NodeIndex>(&edge.target)) {
            end = static_cast<NodeId>(*node);
        } else if (const auto* value = std::get_if<Value>(&edge.target)) {
            end = constants.intern(in_algebra(*value, algebra));
        }
        edges.push_back({static_cast<NodeId>(edge.source), edge_word(vocabulary.label(edge), end)});
    }
    sort_distinct(edges);
}

Footprint::Footprint(const Grammar& grammar, const Vocabulary& vocabulary, const StartGraph& start)
    : created_types(vocabulary.type_count()), removed_types(created_types), start_nodes(vocabulary.type_count()) {
    const TypeSet none(vocabulary.type_count());
    labels.assign(vocabulary.label_count(), {.sources = none, .targets = none, .changed_on = none});
    add_start(start);
    for (const Rule& rule : grammar.rules) {
        for_each_level(rule.top, [&](const Level& level) {
            add_level(level, rule, vocabulary);
            for (const Edge& edge : level.created_edges) {
                stores_undefined |= edge.target && may_store_undefined(grammar, *edge.target);
            }
        });
    }
    if (merges) {  // A merger carries edges over to a node of another type.
        for (LabelFootprint& label : labels) {
            label.sources |= removed_types;
            label.targets |= removed_types;
        }
    }
    if (vocabulary.type_count() == 1 && created_types.none() && removed_types.none()) {
        find_holders(grammar, vocabulary, start);
    }
}

/// Without types, the edges that never change tell nodes apart: a rule sets a flag only on a node that has those which
/// the rule asks for. The result depends on nothing else, so it is the same for nodes that are symmetric.
void Footprint::find_holders(const Grammar& grammar, const Vocabulary& vocabulary, const StartGraph& start) {
    using NodeSet = boost::dynamic_bitset<>;
    constexpr std::size_t most_bits = 1U << 26U;
    if (labels.size() * start.types.size() > most_bits) {
        return;
    }
    std::vector<NodeSet> sources(labels.size(), NodeSet(start.types.size()));
    std::vector<NodeSet> targets = sources;
    std::vector<NodeSet> holders = sources;
    for (const auto& [source, edge] : start.edges) {
        sources[label_of(edge)].set(source);
        if (is_node(end_of(edge))) {
            targets[label_of(edge)].set(node_of(edge));
        }
    }
    const auto narrow = [&](NodeSet& nodes, VariableId variable, const Level& level) {
        for (const Edge& edge : level.edges) {
            if (!edge.label.is_plain() || edge.label.kind == LabelKind::type) {
                continue;
            }
            const LabelId label = vocabulary.label(edge.label.kind, edge.label.names[0]);
            if (labels[label].changed_on.none() &&
                (edge.source == variable || edge.target == Expression::of_variable(variable))) {
                nodes &= edge.source == variable ? sources[label] : targets[label];
            }
        }
    };
    for (const Rule& rule : grammar.rules) {
        for_each_level(rule.top, [&](const Level& level) {
            for (const Edge& edge : level.created_edges) {
                NodeSet nodes = ~NodeSet(start.types.size());
                narrow(nodes, edge.source, rule.top);
                narrow(nodes, edge.source, level);
                const LabelPattern any{edge.label.kind, {}, true, {}};
                for (const Word word : vocabulary.words_of(edge.label.variable ? any : edge.label)) {
                    holders[label_in(word)] |= nodes;
                }
            }
        });
    }
    for (LabelId label = 0; label < labels.size(); ++label) {
        if (sources[label].is_subset_of(holders[label])) {
            labels[label].holders = std::move(holders[label]);
        }
    }
}

void Footprint::add_start(const StartGraph& start) {
    for (const TypeId type : start.types) {
        ++start_nodes[type];
    }
    for (const auto& [source, edge] : start.edges) {
        LabelFootprint& label = labels[label_of(edge)];
        const Word end = end_of(edge);
        ++label.start_edges;
        label.sources.set(start.types[source]);
        label.target_tags |= tag_bit(tag_of(end));
        label.only_loops &= end == source;
        if (is_node(end)) {
            label.targets.set(start.types[end]);
        }
    }
}

void Footprint::add_level(const Level& level, const Rule& rule, const Vocabulary& vocabulary) {
    const auto types_of = [&](VariableId variable) { return vocabulary.types_of(rule.variables[variable]); };
    for (const VariableId node : level.erased_nodes) {
        removed_types |= types_of(node);
    }
    for (const Merger& merger : level.mergers) {
        removed_types |= types_of(merger.from) | types_of(merger.into);
        merges = true;
    }
    for (const CreatedNode& node : level.created_nodes) {
        if (node.type_variable) {
            created_types.set();
        } else {
            created_types.set(vocabulary.type(rule.variables[node.variable].type));
        }
    }
    for (const Edge& edge : level.edges) {
        if (edge.erased && edge.label.kind != LabelKind::type) {
            for (const Word word : vocabulary.words_of(edge.label)) {
                labels[label_in(word)].changed_on |= types_of(edge.source);
                labels[label_in(word)].erased = true;
                labels[label_in(word)].is_erased_alone |= std::ranges::none_of(
                    level.created_edges, [&](const Edge& created) { return replaces(created, edge); });
            }
        }
    }
    for (const Edge& edge : level.created_edges) {
        add_created_edge(edge, rule, vocabulary);
        const bool is_alone = std::ranges::none_of(level.edges, [&](const Edge& old) { return replaces(edge, old); });
        for (const Word word : vocabulary.words_of(edge.label)) {
            labels[label_in(word)].is_added_alone |= is_alone;
        }
        const auto is_erased_like = [&](const Edge& other) { return other.erased && other.label == edge.label; };
        if (edge.label.is_plain() && std::ranges::count(level.created_edges, edge.label, &Edge::label) >
                                         std::ranges::count_if(level.edges, is_erased_like)) {
            labels[vocabulary.label(edge.label.kind, edge.label.names[0])].multiplies = true;
        }
    }
}

void Footprint::add_created_edge(const Edge& edge, const Rule& rule, const Vocabulary& vocabulary) {
    const auto types_of = [&](VariableId variable) {
        TypeSet types = vocabulary.types_of(rule.variables[variable]);
        for_each_level(rule.top, [&](const Level& level) {
            for (const CreatedNode& node : level.created_nodes) {
                if (node.variable == variable) {
                    node.type_variable ? types.set()
                                       : types.reset().set(vocabulary.type(rule.variables[variable].type));
                }
            }
        });
        return types;
    };
    const TagSet tags = tags_of_target(edge.target, rule);
    const bool to_node = tags == tag_bit(Tag::node);
    const TypeSet sources = types_of(edge.source);
    const TypeSet targets = to_node ? types_of(edge.target->variable) : TypeSet(sources.size());
    const LabelPattern any{edge.label.kind, {}, true, {}};
    for (const Word word : vocabulary.words_of(edge.label.variable ? any : edge.label)) {
        LabelFootprint& label = labels[label_in(word)];

        label.changed_on |= sources;
        label.sources |= sources;
        label.targets |= targets;
        label.target_tags |= tags;
        label.only_loops &= to_node && edge.target->variable == edge.source;
    }
}

}  // namespace graft::engine
