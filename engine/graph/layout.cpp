#include "engine/graph/layout.hpp"

#include <algorithm>
#include <cassert>
#include <map>
#include <numeric>

#include "engine/canon/static_group.hpp"

namespace graft::engine {

StaticEdges::StaticEdges(std::vector<SourcedEdge> edges, NodeId nodes) : nodes_(nodes), first_(nodes + 1) {
    std::sort(edges.begin(), edges.end());
    edges_.reserve(edges.size());
    for (const auto& [node, edge] : edges) {
        ++first_[node + 1];
        edges_.push_back(edge);
    }
    std::partial_sum(first_.begin(), first_.end(), first_.begin());
}

Layout::Layout(const Grammar& grammar, const Vocabulary& vocabulary, const StartGraph& start,
               const Footprint& footprint, const Optimisations& optimisations)
    : labels(vocabulary.label_count()),
      type_count(vocabulary.type_count()),
      removes_nodes(footprint.removed_types.any()) {
    assign_bits(vocabulary, footprint);
    const TypeSet mobile_types = footprint.created_types | footprint.removed_types;
    permanent_types_ = optimisations.static_part ? ~mobile_types : TypeSet(type_count);
    changed_types_.resize(type_count);
    for (const LabelFootprint& label : footprint.labels) {
        changed_types_ |= label.changed_on & label.sources;
    }
    std::vector<bool> is_permanent = nodes_of_permanent_types(start);
    split(start, footprint, is_permanent);

    if (grammar.settings.symmetry) {
        for (bool is_settled = false, has_mobile_nodes = mobile_types.any(); !is_settled; has_mobile_nodes = true) {
            StaticSymmetry symmetry = static_symmetry(*this, has_mobile_nodes, optimisations);
            group = std::move(symmetry.group);
            is_settled = symmetry.releases_all;
            if (!symmetry.moved.empty()) {
                for (const NodeId node : symmetry.moved) {
                    is_permanent[static_cast<std::size_t>(start_index[node])] = false;
                }
                split(start, footprint, is_permanent);
            }
        }
    } else {
        add_identities();
    }
    find_changing_nodes();
    // Guarded commands do not show what a function reads.
    fixed = permanent;
    if (optimisations.scan_index) {
        least_indexed_scan = optimisations.large_graph / 4;
    }
    is_flat = optimisations.cells && grammar.functions.empty() && mobile_types.none() &&
              permanent == start_types.size() && group.empty();
    for (TypeId type = 0; type < type_count; ++type) {
        is_flat &= !is_better_indexed(type, footprint);
    }
    if (is_flat) {
        least_indexed_scan = std::numeric_limits<std::size_t>::max();
    }
    if (is_flat && grammar.settings.algebra != Algebra::point) {
        assign_cells(grammar, vocabulary, footprint);
    }
    if (is_flat || !group.empty() || !optimisations.sparse_keys) {
        return;
    }
    // A pinned node saves its labelling too, so it counts for more than a permanent one.
    constexpr std::size_t least_sparse_size = 512;
    const std::vector<bool> is_pinned = find_pinned_nodes(start, footprint, grammar.settings.symmetry);
    const auto pinned = static_cast<NodeId>(std::ranges::count(is_pinned, true));
    is_sparse = 8 * std::size_t{pinned} + changing_nodes.size() >= least_sparse_size &&
                pinned + changing_nodes.size() >= start_types.size() - permanent - pinned;
    if (is_sparse) {
        if (grammar.settings.symmetry) {  // Otherwise all are pinned, and in their places.
            split(start, footprint, is_permanent, is_pinned);
        }
        fixed = permanent + pinned;
        describe_base_graph();
    }
}

void Layout::replace_start(const StartGraph& start, const Footprint& footprint, bool has_symmetry) {
    assert(!is_flat && !is_sparse && group.empty() && (!has_symmetry || permanent_types_.none()));
    place_graph(start, footprint, nodes_of_permanent_types(start), {});
    if (!has_symmetry) {
        add_identities();
    }
    changing_nodes.clear();
    find_changing_nodes();
    fixed = permanent;
}

std::vector<bool> Layout::nodes_of_permanent_types(const StartGraph& start) const {
    std::vector<bool> is_permanent(start.types.size());
    std::transform(start.types.begin(), start.types.end(), is_permanent.begin(),
                   [&](TypeId type) { return permanent_types_.test(type); });
    return is_permanent;
}

void Layout::add_identities() {
    for (NodeId node = permanent; node < start_types.size(); ++node) {
        dynamic_edges.push_back({node, edge_word(Vocabulary::identity_label, integer_word(node - permanent))});
        labels[Vocabulary::identity_label].dynamic_sources.set(start_types[node]);
    }
}

bool Layout::is_better_indexed(TypeId type, const Footprint& footprint) const {
    constexpr std::size_t most_unrolled_nodes = 4096;
    return changing_bits[type] != 0 && footprint.start_nodes[type] > std::max(most_unrolled_nodes, least_indexed_scan);
}

bool Layout::lists_all_edges_into(TypeId type) const {
    return removes_nodes || std::ranges::all_of(labels, [&](const LabelLayout& label) {
               return label.bit != 0 || label.followed_backwards || !label.targets.test(type);
           });
}

std::vector<bool> Layout::find_pinned_nodes(const StartGraph& start, const Footprint& footprint,
                                            bool has_symmetry) const {
    std::vector<bool> is_pinned(start.types.size());
    if (footprint.merges) {
        return is_pinned;
    }
    // What no rule can change about a node while it lives: its type, and some of its flags and attributes.
    std::vector<std::vector<Word>> traits(start.types.size());
    for (const auto& [source, edge] : start.edges) {
        if (!is_node(end_of(edge)) && !footprint.labels[label_of(edge)].changed_on.test(start.types[source])) {
            traits[source].push_back(edge);
        }
    }
    std::map<std::vector<Word>, std::size_t> holders;
    for (NodeId node = permanent; node < start_types.size(); ++node) {
        std::vector<Word>& own = traits[static_cast<std::size_t>(start_index[node])];
        own.push_back(start_types[node]);
        ++holders[own];
    }
    for (NodeId node = permanent; node < start_types.size(); ++node) {
        const auto index = static_cast<std::size_t>(start_index[node]);
        is_pinned[index] =
            !has_symmetry || (!footprint.created_types.test(start_types[node]) && holders[traits[index]] == 1);
    }
    return is_pinned;
}

void Layout::describe_base_graph() {
    base_bits = permanent_flags;
    base_bits.resize(fixed);
    std::vector<SourcedEdge> edges;
    for (const auto& [source, edge] : dynamic_edges) {
        if (source >= fixed || (is_node(end_of(edge)) && end_of(edge) >= fixed)) {
            continue;
        }
        base_bits[source] |= labels[label_of(edge)].bit;
        if (labels[label_of(edge)].bit == 0) {
            edges.push_back({source, edge});
        }
    }
    base_edges = StaticEdges(std::move(edges), fixed);
}

void Layout::assign_cells(const Grammar& grammar, const Vocabulary& vocabulary, const Footprint& footprint) {
    std::vector<LabelId> candidates;
    for (LabelId label = 0; label < labels.size(); ++label) {
        if (labels[label].bit == 0 && !vocabulary.is_flag(label)) {
            candidates.push_back(label);
        }
    }
    cells = Cells(grammar, vocabulary, footprint, start_types, dynamic_edges, candidates);
    for (const Cell& cell : cells.all()) {
        labels[cell.label].has_cells = true;
    }
}

void Layout::assign_bits(const Vocabulary& vocabulary, const Footprint& footprint) {
    for (LabelId label = Vocabulary::identity_label + 1; label < labels.size(); ++label) {
        const LabelFootprint& use = footprint.labels[label];
        if (use.sources.any() && (vocabulary.is_flag(label) || use.only_loops)) {
            bit_labels.push_back(label);
        }
    }
    // A state spells out the span of bits that a type can change, so those should be neighbours.
    std::ranges::stable_sort(bit_labels, {}, [&](LabelId label) {
        return std::pair(footprint.labels[label].changed_on.find_first(), footprint.labels[label].holders.find_first());
    });
    bit_labels.resize(std::min<std::size_t>(bit_labels.size(), 64));

    changing_bits.assign(type_count, 0);
    possible_bits.assign(type_count, 0);
    for (std::size_t index = 0; index < bit_labels.size(); ++index) {
        const LabelId label = bit_labels[index];
        const std::uint64_t bit = std::uint64_t{1} << index;
        labels[label].bit = bit;
        labels[label].is_loop = !vocabulary.is_flag(label);
        for_each_member(footprint.labels[label].changed_on, [&](TypeId type) { changing_bits[type] |= bit; });
        for_each_member(footprint.labels[label].sources, [&](TypeId type) { possible_bits[type] |= bit; });
    }
}

void Layout::split(const StartGraph& start, const Footprint& footprint, const std::vector<bool>& is_permanent,
                   const std::vector<bool>& is_pinned) {
    for (LabelId label = 0; label < labels.size(); ++label) {
        const LabelFootprint& use = footprint.labels[label];
        labels[label].static_sources = TypeSet(type_count);
        labels[label].targets = use.targets;
        labels[label].dynamic_sources = use.sources & (use.changed_on | footprint.removed_types);
    }
    place_graph(start, footprint, is_permanent, is_pinned);
}

void Layout::place_graph(const StartGraph& start, const Footprint& footprint, const std::vector<bool>& is_permanent,
                         const std::vector<bool>& is_pinned) {
    std::vector<NodeId> id(start.types.size());
    start_types.clear();
    start_index.clear();
    const auto rank_of = [&](std::size_t index) {
        return is_permanent[index] ? 0 : (!is_pinned.empty() && is_pinned[index] ? 1 : 2);
    };
    for (const int rank : {0, 1, 2}) {
        for (std::size_t index = 0; index < id.size(); ++index) {
            if (rank_of(index) == rank) {
                id[index] = static_cast<NodeId>(start_types.size());
                start_types.push_back(start.types[index]);
                start_index.push_back(static_cast<NodeIndex>(index));
            }
        }
    }
    permanent = static_cast<NodeId>(std::count(is_permanent.begin(), is_permanent.end(), true));
    permanent_flags.assign(permanent, 0);
    dynamic_edges.clear();

    std::vector<SourcedEdge> out;
    std::vector<SourcedEdge> in;
    for (const auto& [index, edge] : start.edges) {
        const NodeId source = id[index];
        const LabelId label = label_of(edge);
        const Word end = is_node(end_of(edge)) ? id[end_of(edge)] : end_of(edge);
        const bool stays = source < permanent && (!is_node(end) || end < permanent) &&
                           !footprint.labels[label].changed_on.test(start_types[source]);
        if (!stays) {
            dynamic_edges.push_back({source, edge_word(label, end)});
            labels[label].dynamic_sources.set(start_types[source]);
        } else if (labels[label].bit != 0) {
            permanent_flags[source] |= labels[label].bit;
        } else {
            labels[label].static_sources.set(start_types[source]);
            out.push_back({source, edge_word(label, end)});
            if (is_node(end)) {
                in.push_back({node_of(end), edge_word(label, source)});
            }
        }
    }
    static_out = StaticEdges(std::move(out), permanent);
    static_in = StaticEdges(std::move(in), permanent);
}

void Layout::find_changing_nodes() {
    std::vector<bool> has_dynamic_edge(start_types.size());
    for (const SourcedEdge& edge : dynamic_edges) {
        has_dynamic_edge[edge.source] = true;
    }
    for (NodeId node = 0; node < permanent; ++node) {
        if (changed_types_.test(start_types[node]) || has_dynamic_edge[node] ||
            std::ranges::any_of(group, [&](const Permutation& image) { return has_dynamic_edge[image[node]]; })) {
            changing_nodes.push_back(node);
        }
    }
}

}  // namespace graft::engine
