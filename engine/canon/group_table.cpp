#include "engine/canon/group_table.hpp"

namespace graft::engine {
namespace {

constexpr std::size_t lanes = sizeof(Lanes) / sizeof(std::uint16_t);

std::uint16_t top_bits(std::uint64_t hash) {
    return static_cast<std::uint16_t>(hash >> 48U);
}

}  // namespace

GroupTable::GroupTable(const Layout& layout)
    : layout_(layout),
      blocks_((layout.group.size() + lanes - 1) / lanes),
      sources_(blocks_ * layout.permanent),
      targets_(sources_.size()) {
    for (std::size_t element = 0; element < layout.group.size(); ++element) {
        Permutation& inverse = inverses_.emplace_back(layout.permanent);
        for (NodeId node = 0; node < layout.permanent; ++node) {
            const NodeId image = layout.group[element][node];
            inverse[image] = node;
            sources_[node * blocks_ + element / lanes][element % lanes] = top_bits(scatter(image));
            targets_[node * blocks_ + element / lanes][element % lanes] = top_bits(scatter(~Word{image}));
        }
    }
}

inline void GroupTable::add_row(Word node, std::uint64_t hash, Scratch& scratch) const {
    if (node < layout_.permanent) {
        const Lanes* const target = row(targets_, node_of(node));
        for (std::size_t block = 0; block < blocks_; ++block) {
            scratch.sums[block] += target[block] * top_bits(hash);
        }
    }
}

inline void GroupTable::add_edges(const WorkGraph& graph, NodeId node, Scratch& scratch) const {
    const auto in_short = [&](Word end) {
        return is_node(end) ? graph.type(node_of(end)) : graph.values().content(end);
    };
    std::uint64_t own = scatter(graph.bits(node) + graph.type(node));
    for (const Word edge : graph.out(node)) {
        if (end_of(edge) >= layout_.permanent) {
            own += scatter(edge_word(label_of(edge), 0) + in_short(end_of(edge)));
        }
    }
    add_row(node, own, scratch);
    for (const Word edge : graph.out(node)) {
        if (end_of(edge) >= layout_.permanent) {
            continue;
        }
        if (node >= layout_.permanent) {
            add_row(end_of(edge), scatter(own + label_of(edge)), scratch);
            continue;
        }
        const Lanes* const source = row(sources_, node);
        const Lanes* const target = row(targets_, node_of(edge));
        const std::uint16_t factor = top_bits(scatter(label_of(edge))) | 1U;
        for (std::size_t block = 0; block < blocks_; ++block) {
            scratch.sums[block] += source[block] * target[block] * factor;
        }
    }
}

std::span<const std::uint32_t> GroupTable::least_elements(const WorkGraph& graph, const ControlState& control,
                                                          Scratch& scratch) const {
    scratch.sums.assign(blocks_, Lanes{});
    scratch.factors.resize(layout_.changing_nodes.size());
    std::uint16_t* factor = scratch.factors.data();
    for (const NodeId node : layout_.changing_nodes) {
        *factor++ = top_bits(graph.bits(node) * 0x9e3779b97f4a7c15U);
        if (!graph.out(node).empty()) {
            add_edges(graph, node, scratch);
        }
    }
    for (std::size_t block = 0; block < blocks_; ++block) {
        Lanes sum = scratch.sums[block];
        factor = scratch.factors.data();
        for (const NodeId node : layout_.changing_nodes) {
            sum += row(sources_, node)[block] * *factor++;
        }
        scratch.sums[block] = sum;
    }
    graph.for_each_mobile_node([&](NodeId node) { add_edges(graph, node, scratch); });
    for (std::size_t index = 0; index < control.stack().size(); ++index) {
        add_row(control.stack()[index], scatter(index), scratch);
    }

    const auto sum_of = [&](std::size_t element) { return scratch.sums[element / lanes][element % lanes]; };
    std::uint16_t least = sum_of(0);
    for (std::size_t element = 1; element < inverses_.size(); ++element) {
        least = std::min(least, sum_of(element));
    }
    scratch.elements.resize(inverses_.size() + 1);
    std::size_t count = 0;
    for (std::uint32_t element = 0; element < inverses_.size(); ++element) {
        scratch.elements[count] = element;
        count += sum_of(element) == least ? 1 : 0;
    }
    return {scratch.elements.data(), count};
}

}  // namespace graft::engine
