#include "engine/graph/work_graph.hpp"

#include <cassert>

namespace graft::engine {

WorkGraph::WorkGraph(const Layout& layout, const ValueTable& constants, std::span<Word> cells)
    : layout_(layout),
      values_(&constants),
      first_removable_(layout.removes_nodes ? layout.permanent : dead),
      by_type_(layout.type_count),
      label_counts_(layout.labels.size()),
      labels_seen_(layout.labels.size() / 64 + 1),
      cells_(cells),
      busy_cells_(cells.size() / 64 + 1),
      irregularities_(std::ranges::count(layout.cells.all(), false, &Cell::is_optional)) {
    std::ranges::fill(cells_, nothing);
    nodes_.reserve(layout.start_types.size());
    for (NodeId node = 0; node < layout.permanent; ++node) {
        set_bits(push_node(layout.start_types[node]), layout.permanent_flags[node]);
    }
}

void WorkGraph::clear() {
    if (!layout_.is_flat) {
        clear_lists();
    }
    // Edges in cells stay in their targets' lists, so these go one by one.
    for (auto node = layout_.changing_nodes.begin(); listed_edges_ != 0; ++node) {
        while (!out(*node).empty()) {
            unlink(*node, out(*node).back());
        }
    }
    std::ranges::fill(labels_seen_, 0);
    commit();
    values_.clear();
}

void WorkGraph::clear_lists() {
    // Resetting all counts and lists is quicker than finding those in use, unless they far outnumber the edges.
    const bool resets_all = label_counts_.size() / 8 + layout_.permanent <= 2 * listed_edges_;
    if (resets_all) {
        std::ranges::fill(label_counts_, 0);
        for (NodeId node = 0; node < layout_.permanent; ++node) {
            nodes_[node].in.clear();
        }
    }
    const auto drop_edges = [&](NodeId node) {
        for (const Word edge : resets_all ? Edges() : out(node)) {
            label_counts_[label_of(edge)] = 0;
            if (end_of(edge) < layout_.permanent) {
                nodes_[node_of(edge)].in.clear();
            }
        }
        nodes_[node].out.clear();
    };
    for (const NodeId node : layout_.changing_nodes) {
        drop_edges(node);
    }
    for_each_mobile_node([&](NodeId node) {
        drop_edges(node);
        nodes_[node].in.clear();
        by_type_[type(node)].pop_back();
    });
    node_bound_ = layout_.permanent;
    dead_nodes_ = 0;
    readers_ = 0;
    undefined_values_ = listed_edges_ = 0;
}

void WorkGraph::load_start() {
    clear();
    for (const NodeId node : layout_.changing_nodes) {
        set_bits(node, layout_.permanent_flags[node]);
    }
    for (CellId id = 0; id < cells_.size(); ++id) {
        load_cell(id, nothing);
    }
    for (NodeId node = layout_.permanent; node < layout_.start_types.size(); ++node) {
        push_node(layout_.start_types[node]);
    }
    for (const auto& [source, edge] : layout_.dynamic_edges) {
        add_edge(source, edge);
    }
    commit();
}

void WorkGraph::load_base() {
    clear();
    for (NodeId node = layout_.permanent; node < layout_.fixed; ++node) {
        push_node(layout_.start_types[node]);
    }
    for (NodeId node = 0; node < layout_.fixed; ++node) {
        set_bits(node, layout_.base_bits[node]);
        for (const Word edge : layout_.base_edges.of(node)) {
            link(node, edge);
        }
    }
}

NodeId WorkGraph::push_node(TypeId type) {
    if (node_bound_ == nodes_.size()) {
        make_room(nodes_, node_bound_ + 1);
        nodes_.emplace_back();
    }
    Node& node = nodes_[node_bound_];
    report_change(node_bound_);
    node.bits = 0;
    node.type = type;
    node.position = static_cast<std::uint32_t>(by_type_[type].size());
    by_type_[type].push_back(node_bound_);
    return node_bound_++;
}

NodeId WorkGraph::add_node(TypeId type) {
    note(Edit::Kind::node_added, node_bound_, 0);
    return push_node(type);
}

void WorkGraph::remove_node(NodeId node) {
    assert(is_alive(node) && node >= layout_.permanent);
    while (!out(node).empty()) {
        remove_edge(node, out(node).back());
    }
    while (!in(node).empty()) {
        const Word edge = in(node).back();
        remove_edge(node_of(edge), edge_word(label_of(edge), node));
    }
    const std::uint32_t position = nodes_[node].position;
    unlist(node);
    note(Edit::Kind::node_removed, node, position);
}

void WorkGraph::unlist(NodeId node) {
    std::vector<NodeId>& peers = by_type_[type(node)];
    report_change(node);
    report_change(peers.back());
    peers[position(node)] = peers.back();
    nodes_[peers.back()].position = position(node);
    peers.pop_back();
    nodes_[node].position = dead;
    ++dead_nodes_;
}

void WorkGraph::tell_readers(NodeId node) {
    constexpr std::size_t fewest_dropped_changes = 64;
    for (unsigned reader = 0; reader < changes_.size(); ++reader) {
        if ((readers_ >> reader & 1U) != 0) {
            changes_[reader].add(node);
            // Starting anew then costs the reader little more than going through the list.
            if (changes_[reader].members().size() > fewest_dropped_changes + node_bound_ / 8) {
                readers_ &= ~(1U << reader);
            }
        }
    }
}

void WorkGraph::add_dead_nodes_below(NodeId bound) {
    if (nodes_.size() < bound) {
        make_room(nodes_, bound);
        nodes_.resize(bound);
    }
    for (; node_bound_ < bound; ++node_bound_, ++dead_nodes_) {
        nodes_[node_bound_].type = node_bound_ < layout_.fixed ? layout_.start_types[node_bound_] : 0;
        nodes_[node_bound_].position = dead;
        report_change(node_bound_);
    }
}

bool WorkGraph::load_node(NodeId node, TypeId type, std::uint64_t bits, Edges edges) {
    add_dead_nodes_below(node + 1);
    if (is_alive(node) && nodes_[node].type == type) {
        if (nodes_[node].bits == bits && std::ranges::equal(out(node), edges)) {
            return false;
        }
    } else {
        unload_node(node);
        nodes_[node].type = type;
        nodes_[node].position = static_cast<std::uint32_t>(by_type_[type].size());
        by_type_[type].push_back(node);
        --dead_nodes_;
    }
    report_change(node);
    nodes_[node].bits = bits;
    const auto kept = static_cast<std::size_t>(std::ranges::mismatch(edges, out(node)).in1 - edges.begin());
    while (out(node).size() > kept) {
        unlink(node, out(node).back());
    }
    for (const Word edge : edges.subspan(kept)) {
        if (is_node(end_of(edge))) {
            add_dead_nodes_below(node_of(edge) + 1);
        }
        link(node, edge);
    }
    return true;
}

void WorkGraph::unload_node(NodeId node) {
    if (node < node_bound_ && is_alive(node)) {
        assert(node >= layout_.permanent);
        while (!out(node).empty()) {
            unlink(node, out(node).back());
        }
        unlist(node);
    }
}

void WorkGraph::drop_last_dead_nodes() {
    add_dead_nodes_below(layout_.fixed);
    for (; node_bound_ > layout_.fixed && !is_alive(node_bound_ - 1); --node_bound_) {
        assert(in(node_bound_ - 1).empty());
        --dead_nodes_;
    }
}

bool WorkGraph::unlink(NodeId source, Word edge) {
    if (!nodes_[source].out.erase(edge)) {
        return false;
    }
    report_change(source);
    --label_counts_[label_of(edge)];
    --listed_edges_;
    irregularities_ -= layout_.labels[label_of(edge)].has_cells ? 1 : 0;
    undefined_values_ -= end_of(edge) == undefined ? 1 : 0;
    if (is_listed_at_target(edge)) {
        report_change(node_of(edge));
        nodes_[node_of(edge)].in.erase(edge_word(label_of(edge), source));
    }
    return true;
}

void WorkGraph::move_arrow(const Cell& cell, Word from, Word to) {
    if (!layout_.labels[cell.label].followed_backwards) {
        return;
    }
    if (from != nothing) {
        nodes_[from].in.erase(edge_word(cell.label, cell.node));
    }
    if (to != nothing) {
        nodes_[to].in.insert(edge_word(cell.label, cell.node), pool_);
    }
}

// Of several edges that fit a cell it holds the least, so that where an edge is kept does not depend on history.

void WorkGraph::add_beside_cell(NodeId source, Word edge) {
    const CellId id = layout_.cells.at(source, label_of(edge));
    const Word held = cells_[id];
    if (held == end_of(edge)) {
        return;
    }
    if (layout_.cells[id].values.contains(end_of(edge)) && end_of(edge) < held) {
        change_cell(id, end_of(edge));
        edge = edge_word(label_of(edge), held);
    }
    if (link(source, edge)) {
        note(Edit::Kind::edge_added, source, edge);
    }
}

void WorkGraph::remove_beside_cell(NodeId source, Word edge) {
    const CellId id = layout_.cells.at(source, label_of(edge));
    const bool is_held = cells_[id] == end_of(edge);
    if (is_held) {
        const Edges listed = with_label(out(source), label_of(edge));
        const auto heir =
            std::ranges::find_if(listed, [&](Word other) { return layout_.cells[id].values.contains(end_of(other)); });
        edge = edge_word(label_of(edge), heir == listed.end() ? nothing : end_of(*heir));
    }
    if (unlink(source, edge)) {
        note(Edit::Kind::edge_removed, source, edge);
    }
    if (is_held) {
        change_cell(id, end_of(edge));
    }
}

void WorkGraph::undo(Mark mark) {
    for (std::size_t index = log_.size(); index-- > mark;) {
        const Edit& edit = log_[index];
        if (edit.kind == Edit::Kind::bits_changed) {
            report_change(edit.node);
            nodes_[edit.node].bits = edit.detail;
        } else if (edit.kind == Edit::Kind::cell_changed) {
            load_cell(edit.node, edit.detail);
        } else {
            undo_structure(edit);
        }
    }
    log_.shrink(mark);
}

void WorkGraph::undo_committed(std::span<const Edit> edits) {
    undo(0);
    for (const Edit& edit : edits) {
        log_.push(edit);
    }
    undo(0);
    commit();  // The empty log now stands for another graph.
}

void WorkGraph::undo_structure(const Edit& edit) {
    const auto [kind, node, detail] = edit;
    switch (kind) {
        case Edit::Kind::edge_added:
            unlink(node, detail);
            break;
        case Edit::Kind::edge_removed:
            link(node, detail);
            break;
        case Edit::Kind::edge_present:
            break;
        case Edit::Kind::node_added:
            assert(node + 1 == node_bound_ && by_type_[type(node)].back() == node);
            by_type_[type(node)].pop_back();
            --node_bound_;
            report_change(node);
            break;
        default: {
            // Back into its old place, so that matches come in the same order as before.
            std::vector<NodeId>& peers = by_type_[type(node)];
            --dead_nodes_;
            peers.push_back(node);
            report_change(node);
            report_change(peers[detail]);
            nodes_[peers[detail]].position = static_cast<std::uint32_t>(peers.size() - 1);
            std::swap(peers[detail], peers.back());
            nodes_[node].position = static_cast<std::uint32_t>(detail);
            break;
        }
    }
}

}  // namespace graft::engine
