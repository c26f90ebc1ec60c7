#include "engine/canon/state_tree.hpp"

#include <algorithm>
#include <cassert>
#include <cstring>
#include <limits>
#include <utility>

#include "engine/canon/word_codec.hpp"

namespace graft::engine {
namespace {

// A part's first byte is its level in the tree, from 0 for a leaf, or else one of these.
enum class PartKind : std::uint8_t { root = 64, invariant, canonical_form };

/// In a slot, it differs from every part.
constexpr PartId unknown_part = std::numeric_limits<PartId>::max();

template <typename Item>
void append_bytes(std::string& text, const Item& item) {
    text.append(static_cast<const char*>(static_cast<const void*>(&item)), sizeof item);
}

/// The height of the least tree that has this leaf. Each level takes three bits of its number.
std::size_t levels_for(std::uint32_t leaf) {
    return 1 + (static_cast<std::size_t>(std::bit_width(leaf)) + 2) / 3;
}

}  // namespace

StateTree::StateTree(PartTable& parts, WorkGraph& graph, std::size_t large_graph, unsigned constant_bits)
    : parts_(parts), graph_(graph), large_graph_(large_graph), constant_bits_(constant_bits) {}

void StateTree::collect_changes() {
    const auto add = [&](std::uint32_t leaf) {
        uninterned_.add(leaf);
        unmeasured_.add(leaf);
    };
    if (const IndexSet* const changes = graph_.changes(WorkGraph::Reader::state_tree)) {
        for (const NodeId node : changes->members()) {
            add(node / fan_out);
        }
    } else {
        const std::size_t leaves = std::max<std::size_t>(levels_.front().size(), graph_.node_bound() / fan_out + 1);
        for (std::uint32_t leaf = 0; leaf < std::max(leaves, measures_.size()); ++leaf) {
            add(leaf);
        }
    }
    graph_.watch_changes(WorkGraph::Reader::state_tree);
}

StateTree::Measure StateTree::measure_node(NodeId node) const {
    const Layout& layout = graph_.layout();
    const bool is_changed = layout.is_sparse && node < layout.fixed && graph_.differs_from_base(node);
    if (!exists(node)) {
        return {0, is_changed ? 1U : 0U};
    }
    // Isomorphisms keep the number of a fixed node, unless the static part has symmetries.
    const NodeId named = layout.group.empty() ? layout.fixed : 0;
    const auto name = [&](Word word) {
        return is_node(word) && word >= named ? nothing : graph_.values().content(word);
    };
    std::uint64_t colour = scatter(scatter(name(node) + (Word{graph_.type(node)} << label_shift)) + graph_.bits(node));
    for (const Word edge : graph_.out(node)) {
        colour += scatter(edge - end_of(edge) + name(end_of(edge)));
    }
    return {scatter(colour), is_changed || node >= layout.fixed ? 1U : 0U};
}

std::size_t StateTree::measure() {
    collect_changes();
    for (const std::uint32_t leaf : unmeasured_.members()) {
        measures_.resize(std::max<std::size_t>(measures_.size(), leaf + 1));
        Measure sum;
        for (NodeId node = leaf * fan_out; node != (leaf + 1) * fan_out; ++node) {
            const Measure own = measure_node(node);
            sum = {sum.invariant + own.invariant, sum.weight + own.weight};
        }
        total_.invariant += sum.invariant - measures_[leaf].invariant;
        total_.weight += sum.weight - measures_[leaf].weight;
        measures_[leaf] = sum;
    }
    unmeasured_.clear();
    return total_.weight;
}

std::uint64_t StateTree::invariant(const ControlState& control) {
    measure();
    std::uint64_t hash = scatter(scatter(control.summary().position) + control.summary().calls);
    for (const VariableId variable : control.location().live) {
        const Word word = control.variables()[variable];
        hash = scatter(hash + (is_node(word) ? 0 : graph_.values().content(word)));
    }
    return total_.invariant + hash;
}

PartId StateTree::invariant_part(const ControlState& control) {
    text_.assign(1, static_cast<char>(PartKind::invariant));
    append_bytes(text_, invariant(control));
    return parts_.intern(text_);
}

PartId StateTree::canonical_form(std::string_view key) {
    return parts_.intern(text_.assign(1, static_cast<char>(PartKind::canonical_form)).append(key));
}

std::string_view StateTree::key_of(PartId root) {
    text_.assign(1, 1);
    append_bytes(text_, root);
    return text_;
}

PartId StateTree::root_in(std::string_view key) {
    assert(is_tree_key(key) && key.size() == 1 + sizeof(PartId));
    PartId root = no_part;
    std::memcpy(&root, key.data() + 1, sizeof root);
    return root;
}

PartId& StateTree::slot(std::size_t level, std::uint32_t index) {
    std::vector<PartId>& parts = levels_[level];
    if (index >= parts.size()) {
        parts.resize(index + 1, no_part);
    }
    return parts[index];
}

/// A part whose first child is its only one is that child. So a graph's top part does not depend on the tree's height.
void StateTree::grow_to(std::size_t levels) {
    while (levels_.size() < levels) {
        levels_.push_back({levels_.back().front()});
    }
}

/// A node is written as its distance from the source, so that the equal stretches of a regular graph share a leaf.
void StateTree::write_word(BitWriter& out, Word word, NodeId source) const {
    out.put(is_node(word) ? 1 : 0, 1);
    is_node(word) ? out.put_number(fold_sign(static_cast<std::int64_t>(word) - source))
                  : engine::write_word(out, word, graph_.values(), {0, constant_bits_});
}

Word StateTree::read_word(BitReader& in, NodeId source) {
    return in.get(1) != 0 ? static_cast<Word>(unfold_sign(in.get_number()) + source)
                          : engine::read_word(in, graph_.values(), {0, constant_bits_});
}

[[gnu::flatten]] PartId StateTree::intern_leaf(std::uint32_t leaf) {
    const Layout& layout = graph_.layout();
    const unsigned label_bits = bits_for(layout.labels.size());
    BitWriter out(buffer_);
    out.put(0, 8);
    bool is_empty = true;
    for (NodeId node = leaf * fan_out; node != (leaf + 1) * fan_out; ++node) {
        out.put_number(exists(node) ? graph_.type(node) + 1 : 0);
        if (exists(node)) {
            is_empty = false;
            out.put(graph_.bits(node), static_cast<unsigned>(layout.bit_labels.size()));
            out.put_number(graph_.out(node).size());
            for (const Word edge : graph_.out(node)) {
                out.put(label_of(edge), label_bits);
                write_word(out, end_of(edge), node);
            }
        }
    }
    return is_empty ? no_part : parts_.intern(out.finish());
}

PartId StateTree::intern_inner(std::size_t level, std::uint32_t index) {
    Children parts{};
    std::copy_n(&slot(level - 1, (index + 1) * fan_out - 1) + 1 - fan_out, fan_out, parts.begin());
    if (std::count(parts.begin() + 1, parts.end(), no_part) == fan_out - 1) {
        return parts.front();
    }
    text_.assign(1, static_cast<char>(level));
    append_bytes(text_, parts);
    return parts_.intern(text_);
}

StateTree::Children StateTree::children(std::size_t level, PartId part) const {
    Children parts{part};
    if (part != no_part && static_cast<std::size_t>(parts_.bytes(part).front()) == level) {
        std::memcpy(parts.data(), parts_.bytes(part).data() + 1, sizeof parts);
    }
    return parts;
}

PartId StateTree::root(const ControlState& control) {
    collect_changes();
    pending_[0].clear();
    for (const std::uint32_t leaf : uninterned_.members()) {
        pending_[0].add(leaf);
        grow_to(levels_for(leaf));
    }
    for (std::size_t level = 0; level < levels_.size(); ++level) {
        IndexSet& parents = pending_[(level + 1) % 2];
        parents.clear();
        for (const std::uint32_t index : pending_[level % 2].members()) {
            slot(level, index) = level == 0 ? intern_leaf(index) : intern_inner(level, index);
            parents.add(index / fan_out);
        }
    }
    uninterned_.clear();

    BitWriter out(buffer_);
    out.put(static_cast<unsigned>(PartKind::root), 8);
    out.put_number(levels_.back().front());
    const ControlState::Summary& summary = control.summary();
    for (const std::uint32_t field : {summary.position, summary.calls, summary.call_transience, summary.recipes,
                                      summary.checked_calls, summary.trusted_calls}) {
        out.put_number(field);
    }
    out.put_number(control.stack().size());
    for (const Word word : control.stack()) {
        out.put(is_call(word) ? 1 : 0, 1);
        is_call(word) ? out.put_number(payload_of(word)) : write_word(out, word, 0);
    }
    return parts_.intern(out.finish());
}

bool StateTree::load(PartId root, ControlState& control, bool logs_nodes) {
    BitReader in(parts_.bytes(root).substr(1), buffer_);
    const auto field = [&] { return static_cast<std::uint32_t>(in.get_number()); };
    const PartId top = field();
    const ControlState::Summary summary{field(), field(), field(), field(), field(), field()};
    words_.resize(field());
    std::ranges::generate(words_,
                          [&] { return in.get(1) != 0 ? make_word(Tag::label, in.get_number()) : read_word(in, 0); });
    control.restore(summary, words_);

    graph_.commit();
    collect_changes();
    grow_to(top == no_part ? 1 : 1 + static_cast<std::size_t>(parts_.bytes(top).front()));
    for (const std::uint32_t leaf : uninterned_.members()) {
        grow_to(levels_for(leaf));
    }
    for (std::uint32_t index : uninterned_.members()) {
        for (std::size_t level = 0; level < levels_.size(); ++level, index /= fan_out) {
            slot(level, index) = unknown_part;
        }
    }
    logs_nodes_ = logs_nodes;
    has_kept_types_ = true;
    load_part(levels_.size() - 1, 0, top);
    graph_.drop_last_dead_nodes();
    collect_changes();
    uninterned_.clear();
    return has_kept_types_;
}

void StateTree::load_part(std::size_t level, std::uint32_t index, PartId part) {
    if (std::exchange(slot(level, index), part) == part) {
        return;
    }
    if (level == 0) {
        load_leaf(index, part);
        return;
    }
    const Children parts = children(level, part);
    for (std::uint32_t child = 0; child < fan_out; ++child) {
        load_part(level - 1, index * fan_out + child, parts[child]);
    }
}

void StateTree::load_leaf(std::uint32_t leaf, PartId part) {
    const Layout& layout = graph_.layout();
    const unsigned label_bits = bits_for(layout.labels.size());
    BitReader in(part == no_part ? "" : parts_.bytes(part).substr(1), buffer_);
    for (NodeId node = leaf * fan_out; node != (leaf + 1) * fan_out; ++node) {
        const std::uint64_t type_code = part == no_part ? 0 : in.get_number();
        if (type_code == 0) {
            graph_.unload_node(node);
            continue;
        }
        const auto type = static_cast<TypeId>(type_code - 1);
        const std::uint64_t bits = in.get(static_cast<unsigned>(layout.bit_labels.size()));
        words_.resize(in.get_number());
        for (Word& edge : words_) {
            const auto label = static_cast<LabelId>(in.get(label_bits));
            edge = edge_word(label, read_word(in, node));
        }
        has_kept_types_ &= !exists(node) || graph_.type(node) == type;
        if (graph_.load_node(node, type, bits, words_) && logs_nodes_) {
            graph_.change_bits(node, bits);
        }
    }
}

}  // namespace graft::engine
