#include "engine/graph/type_constraints.hpp"

namespace graft::engine {
namespace {

bool admits(const Multiplicity& multiplicity, std::uint32_t count) {
    return count >= multiplicity.lower && count <= multiplicity.upper.value_or(count);
}

std::string in_words(const Multiplicity& multiplicity) {
    const std::string lower = std::to_string(multiplicity.lower);
    if (!multiplicity.upper) {
        return "at least " + lower;
    }
    return *multiplicity.upper == multiplicity.lower ? "exactly " + lower
                                                     : lower + " to " + std::to_string(*multiplicity.upper);
}

bool is_in_range(const ValueTable& values, Word word, const IntegerRange& range) {
    const Value value = values.value(word);
    const auto* number = std::get_if<std::int64_t>(&value);
    return number != nullptr && *number >= range.lower && *number <= range.upper;
}

/// A node on or below a cycle, found by taking away the nodes that nothing left contains.
std::optional<NodeId> node_in_cycle(std::vector<SourcedEdge> parts, NodeId nodes) {
    std::vector<std::uint32_t> containers(nodes);
    for (const SourcedEdge& part : parts) {
        ++containers[part.edge];
    }
    const StaticEdges parts_of(std::move(parts), nodes);
    std::vector<NodeId> free;
    for (NodeId node = 0; node < nodes; ++node) {
        if (containers[node] == 0) {
            free.push_back(node);
        }
    }
    for (std::size_t next = 0; next != free.size();) {
        for (const Word part : parts_of.of(free[next++])) {
            if (--containers[part] == 0) {
                free.push_back(node_of(part));
            }
        }
    }
    const auto left = std::ranges::find_if(containers, [](std::uint32_t count) { return count != 0; });
    return left == containers.end() ? std::nullopt : std::optional(static_cast<NodeId>(left - containers.begin()));
}

}  // namespace

TypeConstraints::TypeConstraints(const Grammar& grammar, const Vocabulary& vocabulary, const Layout& layout,
                                 const Footprint& footprint)
    : forbids_undefined_(footprint.stores_undefined && grammar.settings.type_policy != Policy::ignore),
      outgoing_(layout.type_count) {
    for (const EdgeType& edge : grammar.types.edges) {
        const bool limits_sources = edge.outgoing != Multiplicity{} || edge.range;
        const bool limits_targets = edge.incoming != Multiplicity{} || edge.is_containment;
        if (grammar.settings.type_policy == Policy::ignore || std::holds_alternative<Flag>(edge.target) ||
            !(limits_sources || limits_targets)) {
            continue;
        }
        const auto* target = std::get_if<std::string>(&edge.target);
        Constraint constraint{
            .declared = &edge,
            .label = vocabulary.label(LabelKind::edge, edge.label),
            .sources = vocabulary.subtypes(vocabulary.type(edge.source)),
            .targets = target != nullptr ? vocabulary.subtypes(vocabulary.type(*target)) : TypeSet(layout.type_count),
            .target_tags = target != nullptr ? TagSet{} : tags_of(std::get<Sort>(edge.target)),
            .wrong_outgoing = "must have " + in_words(edge.outgoing) + " '" + edge.label + "'",
            .wrong_incoming = "must have " + in_words(edge.incoming) + " incoming '" + edge.label + "'"};
        if (edge.range) {
            constraint.out_of_range = "has '" + edge.label + "' outside " + std::to_string(edge.range->lower) + ".." +
                                      std::to_string(edge.range->upper);
        }
        const auto index = static_cast<std::uint32_t>(constraints_.size());
        if (limits_sources) {
            for_each_member(constraint.sources, [&](TypeId type) { outgoing_[type].push_back(index); });
        }
        if (limits_targets) {
            incoming_.push_back(index);
        }
        constraints_.push_back(std::move(constraint));
    }
}

bool TypeConstraints::is_settled_by_cells(const Constraint& constraint, const Layout& layout,
                                          const Footprint& footprint) {
    const LabelLayout& kept = layout.labels[constraint.label];
    const EdgeType& declared = *constraint.declared;
    if (!kept.has_cells) {
        return !kept.dynamic_sources.intersects(constraint.sources);
    }
    const auto fits = [&](const Cell& cell) {
        const bool has_right_values =
            cell.holds_nodes() ? footprint.labels[cell.label].targets.is_subset_of(constraint.targets)
                               : (tag_bit(tag_of(cell.values.lowest)) & constraint.target_tags) != 0 &&
                                     (!declared.range || (integer_of(cell.values.lowest) >= declared.range->lower &&
                                                          integer_of(cell.values.highest()) <= declared.range->upper));
        return has_right_values && admits(declared.outgoing, 1) && (!cell.is_optional || admits(declared.outgoing, 0));
    };
    return declared.incoming == Multiplicity{} && !declared.is_containment &&
           std::ranges::all_of(layout.cells.all(), [&](const Cell& cell) {
               return cell.label != constraint.label || !constraint.sources.test(layout.start_types[cell.node]) ||
                      fits(cell);
           });
}

void TypeConstraints::check_start(const WorkGraph& graph, const Footprint& footprint) {
    for (NodeId node = 0; node < graph.layout().permanent && !static_violation_; ++node) {
        if (!std::ranges::binary_search(graph.layout().changing_nodes, node)) {
            static_violation_ = check_outgoing(graph, node);
        }
    }
    const auto is_static = [&](std::uint32_t index) {
        const Constraint& constraint = constraints_[index];
        const LabelLayout& kept = graph.layout().labels[constraint.label];
        return !kept.has_cells && !kept.dynamic_sources.intersects(constraint.sources) &&
               constraint.declared->incoming.lower == 0;
    };
    if (std::ranges::all_of(incoming_, is_static)) {  // All or none, since a cycle may mix their labels.
        static_violation_ = static_violation_ ? static_violation_ : check_incoming(graph);
        incoming_.clear();
    }
    hold_if_regular_ = graph.layout().is_flat && !find_violation(graph, false) &&
                       std::ranges::all_of(constraints_, [&](const Constraint& constraint) {
                           return is_settled_by_cells(constraint, graph.layout(), footprint);
                       });
}

std::optional<TypeConstraints::Violation> TypeConstraints::find_violation(const WorkGraph& graph,
                                                                          bool was_valid) const {
    for (NodeId node = 0; forbids_undefined_ && graph.has_undefined_value() && node < graph.node_bound(); ++node) {
        if (std::ranges::count(graph.out(node), undefined, end_of) != 0) {
            return Violation{node, "holds the result of an undefined operation, such as a division by zero"};
        }
    }
    if (constraints_.empty() || (hold_if_regular_ && graph.is_regular())) {
        return {};
    }
    std::optional<Violation> violation = static_violation_;
    const auto check = [&](NodeId node) {
        if (!violation && graph.is_alive(node)) {
            violation = check_outgoing(graph, node);
        }
    };
    if (was_valid &&
        graph.mark() < graph.layout().changing_nodes.size() + graph.node_bound() - graph.layout().permanent) {
        graph.for_each_edit(check, [&](CellId cell) { check(graph.layout().cells[cell].node); });
    } else {
        std::ranges::for_each(graph.layout().changing_nodes, check);
        graph.for_each_mobile_node(check);
    }
    return violation || incoming_.empty() ? violation : check_incoming(graph);
}

std::optional<TypeConstraints::Violation> TypeConstraints::check_outgoing(const WorkGraph& graph, NodeId node) const {
    for (const std::uint32_t index : outgoing_[graph.type(node)]) {
        const Constraint& constraint = constraints_[index];
        const std::optional<IntegerRange>& range = constraint.declared->range;
        std::uint32_t count = 0;
        const bool leaves_range = graph.any_edge(node, false, constraint.label, [&](Word edge) {
            const bool counts = constraint.leads_to(graph, end_of(edge));
            count += counts ? 1 : 0;
            return counts && range && !is_in_range(graph.values(), end_of(edge), *range);
        });
        if (leaves_range || !admits(constraint.declared->outgoing, count)) {
            return Violation{node, leaves_range ? constraint.out_of_range : constraint.wrong_outgoing};
        }
    }
    return {};
}

std::optional<TypeConstraints::Violation> TypeConstraints::check_incoming(const WorkGraph& graph) const {
    std::optional<Violation> violation;
    std::vector<SourcedEdge> parts;
    std::vector<std::uint32_t> counts;
    const auto for_each_node = [&](const TypeSet& types, const auto& visit) {
        for_each_member(types, [&](TypeId type) { std::ranges::for_each(graph.nodes_of(type), visit); });
    };
    for (const std::uint32_t index : incoming_) {
        const Constraint& constraint = constraints_[index];
        counts.assign(graph.node_bound(), 0);
        for_each_node(constraint.sources, [&](NodeId source) {
            graph.any_edge(source, false, constraint.label, [&](Word edge) {
                if (is_node(end_of(edge)) && constraint.leads_to(graph, end_of(edge))) {
                    ++counts[node_of(edge)];
                    if (constraint.declared->is_containment) {
                        parts.push_back({source, end_of(edge)});
                    }
                }
                return false;
            });
        });
        for_each_node(constraint.targets, [&](NodeId target) {
            if (!admits(constraint.declared->incoming, counts[target])) {
                violation = {target, constraint.wrong_incoming};
            }
        });
    }
    if (const std::optional<NodeId> node = node_in_cycle(std::move(parts), graph.node_bound())) {
        violation = {*node, "is part of a containment cycle"};
    }
    return violation;
}

}  // namespace graft::engine
