#pragma once

#include <array>
#include <bit>
#include <memory_resource>
#include <span>
#include <utility>
#include <vector>

#include "engine/buffer.hpp"
#include "engine/graph/edge_list.hpp"
#include "engine/graph/index_set.hpp"
#include "engine/graph/layout.hpp"

namespace graft::engine {

/// One thread's graph: the changing part, over the shared static part. It is edited in place, and a log undoes the
/// edits. Until the next `clear`, a deleted node's number is not used again.
class WorkGraph {
public:
    using Mark = std::size_t;

    /// An entry of the undo log.
    struct Edit {
        enum class Kind : std::uint32_t {
            bits_changed,
            cell_changed,
            edge_added,
            edge_removed,
            edge_present,  ///< It was to be added, and was there already.
            node_added,
            node_removed
        };

        Kind kind;
        NodeId node;  ///< Or the cell.
        Word detail;  ///< The old bits, the cell's old word, the edge, or the old position.
    };

    /// The caller provides the room for the cells, so that they can lie among a matcher's registers.
    WorkGraph(const Layout& layout, const ValueTable& constants, std::span<Word> cells);

    /// Leaves the permanent nodes, with no dynamic edges but those in cells.
    void clear();
    void load_start();
    /// Of a sparse layout.
    void load_base();

    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] ValueTable& values() { return values_; }
    [[nodiscard]] const ValueTable& values() const { return values_; }

    /// One more than the highest node number, alive or not.
    [[nodiscard]] NodeId node_bound() const { return node_bound_; }
    [[nodiscard]] bool is_alive(NodeId node) const { return nodes_[node].position != dead; }
    [[nodiscard]] TypeId type(NodeId node) const { return nodes_[node].type; }
    [[nodiscard]] std::uint64_t bits(NodeId node) const { return nodes_[node].bits; }
    [[nodiscard]] const std::vector<NodeId>& nodes_of(TypeId type) const { return by_type_[type]; }
    /// In `nodes_of` its type.
    [[nodiscard]] std::uint32_t position(NodeId node) const { return nodes_[node].position; }
    /// Those that are alive and not permanent.
    [[nodiscard]] NodeId mobile_node_count() const { return node_bound_ - layout_.permanent - dead_nodes_; }
    /// Of a fixed node of a sparse layout.
    [[nodiscard]] bool differs_from_base(NodeId node) const {
        return !is_alive(node) || bits(node) != layout_.base_bits[node] ||
               !std::ranges::equal(out(node), layout_.base_edges.of(node));
    }
    /// Without the static edges and those in bits or cells.
    [[nodiscard]] Edges out(NodeId node) const { return nodes_[node].out.edges(); }
    [[nodiscard]] Word cell(CellId id) const { return cells_[id]; }
    /// For a label that has cells: the far end of the edge in the node's, or `nothing`.
    [[nodiscard]] Word cell(NodeId node, LabelId label) const {
        const CellId id = layout_.cells.at(node, label);
        return id == Cells::none ? nothing : cells_[id];
    }
    /// A bit set of the cells that are not at rest.
    [[nodiscard]] const std::uint64_t* busy_cells() const { return busy_cells_.data(); }
    /// Whether each label that has cells has all its edges in them, and none is missing.
    [[nodiscard]] bool is_regular() const { return irregularities_ == 0; }
    [[nodiscard]] bool has_listed_edges() const { return listed_edges_ != 0; }
    /// Complete only for the labels that are followed backwards, and for nodes that can be removed.
    [[nodiscard]] Edges in(NodeId node) const { return nodes_[node].in.edges(); }
    /// False only if no edge outside the static part has the label. Bits do not count.
    [[nodiscard]] bool has_label(LabelId label) const { return label_counts_[label] != 0; }
    /// A bit set that holds at least those labels.
    [[nodiscard]] std::span<const std::uint64_t> labels_seen() const { return labels_seen_; }
    [[nodiscard]] bool has_undefined_value() const { return undefined_values_ != 0; }

    /// Calls `visit` on each edge that leaves or enters the node, static ones and bits included, until it returns true.
    template <typename Visit>
    bool any_edge(NodeId node, bool backwards, const Visit& visit) const;
    /// The same for the edges of one label.
    template <typename Visit>
    bool any_edge(NodeId node, bool backwards, LabelId label, const Visit& visit) const;
    /// Calls `visit` on the nodes that are alive and not permanent: in order, unless many have died.
    template <typename Visit>
    void for_each_mobile_node(const Visit& visit) const {
        if (dead_nodes_ > layout_.type_count + node_bound_ / 2) [[unlikely]] {
            for (const std::vector<NodeId>& nodes : by_type_) {
                // The permanent nodes of a type stay at the front.
                for (std::size_t index = nodes.size(); index != 0 && nodes[index - 1] >= layout_.permanent;) {
                    visit(nodes[--index]);
                }
            }
            return;
        }
        for (NodeId node = layout_.permanent; node < node_bound_; ++node) {
            if (is_alive(node)) {
                visit(node);
            }
        }
    }

    // Edits that `undo` takes back.
    NodeId add_node(TypeId type);
    void remove_node(NodeId node);
    void add_edge(NodeId source, Word edge);
    void remove_edge(NodeId source, Word edge);
    void change_bits(NodeId node, std::uint64_t bits);
    /// In a regular graph, to a value that the cell admits or to `nothing`.
    void change_cell(CellId id, Word end);

    [[nodiscard]] Mark mark() const { return log_.size(); }
    void undo(Mark mark);
    /// Undoes all that is in the log, and then these edits, which were the last to be committed.
    void undo_committed(std::span<const Edit> edits);
    [[nodiscard]] std::span<const Edit> edits_since(Mark mark) const { return {log_.begin() + mark, log_.end()}; }
    /// For each edit in the log, calls `on_cell` if it changed a cell, and otherwise `on_node` with its node.
    template <typename OnNode, typename OnCell>
    void for_each_edit(const OnNode& on_node, const OnCell& on_cell) const {
        for (const Edit& edit : log_) {
            edit.kind == Edit::Kind::cell_changed ? on_cell(edit.node) : on_node(edit.node);
        }
    }
    /// Makes the edits so far final.
    void commit() {
        log_.shrink(0);
        ++epoch_;
    }
    /// Changes whenever the log is thrown away.
    [[nodiscard]] std::uint64_t epoch() const { return epoch_; }

    /// Those who keep something about a large graph up to date. The graph is not flat.
    enum class Reader : std::uint8_t { state_tree, scan_index };
    /// The nodes whose type, position, bits or edges may have changed since the reader's last `watch_changes`, by an
    /// edit or an undo. Null if any may have.
    [[nodiscard]] const IndexSet* changes(Reader reader) const {
        return (readers_ >> static_cast<unsigned>(reader) & 1U) != 0 ? &changes_[static_cast<unsigned>(reader)]
                                                                     : nullptr;
    }
    void watch_changes(Reader reader) const {
        readers_ |= 1U << static_cast<unsigned>(reader);
        changes_[static_cast<unsigned>(reader)].clear();
    }

    // Edits for loading a state, which leave no log.
    /// Makes the node with this number what is described. False if it was so already. The targets may be loaded later.
    bool load_node(NodeId node, TypeId type, std::uint64_t bits, Edges edges);
    /// The edges into it must go with their sources.
    void unload_node(NodeId node);
    /// After those two, so that the numbers of new nodes do not depend on the states that were loaded before.
    void drop_last_dead_nodes();
    NodeId push_node(TypeId type);
    void set_bits(NodeId node, std::uint64_t bits) { nodes_[node].bits = bits; }
    void load_cell(CellId id, Word end);
    bool unlink(NodeId source, Word edge);
    bool link(NodeId source, Word edge) {
        if (!nodes_[source].out.insert(edge, pool_)) {
            return false;
        }
        report_change(source);
        ++label_counts_[label_of(edge)];
        ++listed_edges_;
        irregularities_ += layout_.labels[label_of(edge)].has_cells ? 1 : 0;
        labels_seen_[label_of(edge) / 64] |= std::uint64_t{1} << label_of(edge) % 64;
        undefined_values_ += end_of(edge) == undefined ? 1 : 0;
        if (is_listed_at_target(edge)) {
            report_change(node_of(edge));
            nodes_[node_of(edge)].in.insert(edge_word(label_of(edge), source), pool_);
        }
        return true;
    }

private:
    static constexpr std::uint32_t dead = ~0U;

    struct Node {
        std::uint64_t bits = 0;
        TypeId type = 0;
        std::uint32_t position = dead;  ///< In `by_type_`.
        EdgeList out;
        EdgeList in;
    };

    [[nodiscard]] bool is_listed_at_target(Word edge) const {
        return is_node(end_of(edge)) &&
               (node_of(edge) >= first_removable_ || layout_.labels[label_of(edge)].followed_backwards);
    }
    [[gnu::always_inline]] void note(Edit::Kind kind, NodeId node, Word detail) { log_.push({kind, node, detail}); }
    [[gnu::always_inline]] void report_change(NodeId node) {
        if (readers_ != 0) [[unlikely]] {
            tell_readers(node);
        }
    }
    void tell_readers(NodeId node);
    void add_dead_nodes_below(NodeId bound);
    /// Takes the node out of `by_type_`.
    void unlist(NodeId node);
    void undo_structure(const Edit& edit);

    void move_arrow(const Cell& cell, Word from, Word to);
    void add_beside_cell(NodeId source, Word edge);
    void remove_beside_cell(NodeId source, Word edge);
    void clear_lists();

    const Layout& layout_;
    ValueTable values_;
    std::pmr::monotonic_buffer_resource pool_{huge_page_resource()};
    Buffer<Node> nodes_;
    NodeId node_bound_ = 0;
    NodeId dead_nodes_ = 0;
    NodeId first_removable_;
    std::vector<std::vector<NodeId>> by_type_;
    std::vector<std::uint32_t> label_counts_;
    std::vector<std::uint64_t> labels_seen_;
    std::size_t undefined_values_ = 0;
    std::size_t listed_edges_ = 0;
    std::span<Word> cells_;
    std::vector<std::uint64_t> busy_cells_;
    std::size_t irregularities_ = 0;
    std::uint64_t epoch_ = 0;
    Stack<Edit> log_;
    mutable unsigned readers_ = 0;  ///< A bit for each that watches.
    mutable std::array<IndexSet, 2> changes_;
};

[[gnu::always_inline]] inline void WorkGraph::change_bits(NodeId node, std::uint64_t bits) {
    note(Edit::Kind::bits_changed, node, nodes_[node].bits);
    report_change(node);
    nodes_[node].bits = bits;
}

[[gnu::always_inline]] inline void WorkGraph::load_cell(CellId id, Word end) {
    const Cell& cell = layout_.cells[id];
    const Word old = std::exchange(cells_[id], end);
    if (layout_.cells.are_watched) {
        std::uint64_t& busy = busy_cells_[id / 64];
        busy = (busy & ~(std::uint64_t{1} << id % 64)) | std::uint64_t{end != cell.rest} << id % 64;
    }
    if (!cell.is_optional) {
        irregularities_ += (end == nothing ? 1 : 0) - (old == nothing ? 1 : 0);
    }
    if (cell.holds_nodes()) {
        move_arrow(cell, old, end);
    }
}

[[gnu::always_inline]] inline void WorkGraph::change_cell(CellId id, Word end) {
    note(Edit::Kind::cell_changed, id, cells_[id]);
    load_cell(id, end);
}

[[gnu::always_inline]] inline void WorkGraph::add_edge(NodeId source, Word edge) {
    const LabelLayout& kept = layout_.labels[label_of(edge)];
    if (kept.bit != 0) {
        change_bits(source, bits(source) | kept.bit);
    } else if (kept.has_cells) {
        const CellId id = layout_.cells.at(source, label_of(edge));
        const bool fits = cells_[id] == nothing && layout_.cells[id].values.contains(end_of(edge));
        fits ? change_cell(id, end_of(edge)) : add_beside_cell(source, edge);
    } else {
        note(link(source, edge) ? Edit::Kind::edge_added : Edit::Kind::edge_present, source, edge);
    }
}

[[gnu::always_inline]] inline void WorkGraph::remove_edge(NodeId source, Word edge) {
    const LabelLayout& kept = layout_.labels[label_of(edge)];
    if (kept.bit != 0) {
        change_bits(source, bits(source) & ~kept.bit);
    } else if (kept.has_cells) {
        const CellId id = layout_.cells.at(source, label_of(edge));
        listed_edges_ == 0 && cells_[id] == end_of(edge) ? change_cell(id, nothing) : remove_beside_cell(source, edge);
    } else if (unlink(source, edge)) {
        note(Edit::Kind::edge_removed, source, edge);
    }
}

template <typename Visit>
bool WorkGraph::any_edge(NodeId node, bool backwards, const Visit& visit) const {
    for (std::uint64_t rest = bits(node); rest != 0; rest &= rest - 1) {
        const LabelId label = layout_.bit_labels[static_cast<std::size_t>(std::countr_zero(rest))];
        const bool is_loop = layout_.labels[label].is_loop;
        if ((is_loop || !backwards) && visit(edge_word(label, is_loop ? node : nowhere))) {
            return true;
        }
    }
    for (CellId id = layout_.cells.first_of(node); !backwards && id != layout_.cells.first_of(node + 1); ++id) {
        if (cells_[id] != nothing && visit(edge_word(layout_.cells[id].label, cells_[id]))) {
            return true;
        }
    }
    return std::ranges::any_of((backwards ? layout_.static_in : layout_.static_out).of(node), visit) ||
           std::ranges::any_of(backwards ? in(node) : out(node), visit);
}

template <typename Visit>
bool WorkGraph::any_edge(NodeId node, bool backwards, LabelId label, const Visit& visit) const {
    if (const LabelLayout& kept = layout_.labels[label]; kept.bit != 0) {
        return (bits(node) & kept.bit) != 0 && (kept.is_loop || !backwards) &&
               visit(edge_word(label, kept.is_loop ? node : nowhere));
    }
    if (const Word end = layout_.labels[label].has_cells && !backwards ? cell(node, label) : nothing;
        end != nothing && visit(edge_word(label, end))) {
        return true;
    }
    return std::ranges::any_of(with_label((backwards ? layout_.static_in : layout_.static_out).of(node), label),
                               visit) ||
           std::ranges::any_of(with_label(backwards ? in(node) : out(node), label), visit);
}

}  // namespace graft::engine
