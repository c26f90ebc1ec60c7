#include "engine/space/accesses/access_log.hpp"

namespace graft::engine {

AccessLog::AccessLog(Workspace& workspace, const std::vector<bool>& limits_incoming)
    : code_(workspace.program.code),
      graph_(workspace.graph),
      varying_types_(workspace.program.footprint.created_types | workspace.program.footprint.removed_types),
      has_mergers_(workspace.program.footprint.merges),
      matcher_(workspace.matcher),
      limits_incoming_(limits_incoming),
      log_(workspace.program.layout, TypeSet(workspace.program.layout.type_count)) {
    log_.intercept = [this](const Op& op) -> std::optional<bool> {
        if (is_dead_end && is_dead_end(op)) {
            return false;
        }
        if (op.code == Opcode::scan) {
            add_scan_read(op, noted_);
        }
        return {};
    };
}

void AccessLog::add_edge_read(NodeId node, bool backwards, LabelId label, std::vector<StatePart>& reads) {
    log_.note_edges(node, backwards, label);
    take_reads(reads);
}

void AccessLog::add_loop_read(NodeId node, LabelId label, std::vector<StatePart>& reads) {
    const std::size_t known = reads.size();
    add_edge_read(node, false, label, reads);
    if (reads.size() != known && reads.back().kind == StatePart::Kind::out) {
        reads.back().kind = StatePart::Kind::loop;
    }
}

void AccessLog::add_flags_read(NodeId node, std::vector<StatePart>& reads) {
    log_.note_bits(node);
    take_reads(reads);
}

void AccessLog::add_scan_read(const Op& scan, std::vector<StatePart>& reads) const {
    for (const Word type : code_.lists[scan.index]) {
        if (varying_types_[type]) {
            reads.push_back({.label = static_cast<std::uint16_t>(type), .kind = StatePart::Kind::instances});
        }
    }
}

std::vector<Word> AccessLog::path_ends(const Op& path, Word from, std::vector<StatePart>& reads) {
    std::vector<Word> ends;
    paths_.start(path.index, from, nullptr, &log_, 0);
    for (Word end = paths_.next_end(); end != nothing; end = paths_.next_end()) {
        ends.push_back(end);
    }
    take_reads(reads);
    return ends;
}

void AccessLog::take_reads(std::vector<StatePart>& reads) {
    using enum StatePart::Kind;
    if (log_.is_global) {
        throw Untraceable("a rule searches all edges of the graph");
    }
    for (const auto [node, label, part] : log_.reads) {
        if (node < state_nodes_) {
            const StatePart::Kind kind = part == Read::Part::out       ? out
                                         : part == Read::Part::in      ? in
                                         : part == Read::Part::bits    ? flags
                                         : part == Read::Part::all_out ? all_out
                                                                       : all_in;
            reads.push_back({node, label, kind});
        }
    }
    reads.insert(reads.end(), noted_.begin(), noted_.end());
    log_.reads.clear();
    noted_.clear();
}

void AccessLog::add_merger_reads(WorkGraph::Mark since, std::vector<StatePart>& reads) {
    if (!has_mergers_) {
        return;
    }
    for (const WorkGraph::Edit& edit : graph_.edits_since(since)) {
        if (edit.kind == WorkGraph::Edit::Kind::node_removed) {
            log_.note_all_edges(edit.node, false);
            log_.note_all_edges(edit.node, true);
        }
    }
    take_reads(reads);
}

// The edges of a deleted node are not listed. Whoever else reaches it does so by an edge that goes with it, by a scan,
// as its agent, or by an edge that they take away. In the last two cases they read its existence.
void AccessLog::add_edits(WorkGraph::Mark since, bool is_epilogue, std::vector<StatePart>& writes,
                          std::vector<StatePart>& touched) {
    using Kind = WorkGraph::Edit::Kind;
    using enum StatePart::Kind;
    edits_.clear();
    places_ = 0;
    for (const WorkGraph::Edit& edit : graph_.edits_since(since)) {
        if (edit.kind == Kind::node_added || edit.kind == Kind::node_removed) {
            if (graph_.is_alive(edit.node) == (edit.kind == Kind::node_added)) {
                writes.push_back({.label = static_cast<std::uint16_t>(graph_.type(edit.node)), .kind = instances});
            }
            // An epilogue deletes only nodes that no step would miss.
            if (edit.node < state_nodes_ && !is_epilogue) {
                writes.push_back({edit.node, 0, existence});
            }
            continue;
        }
        const bool is_of_flags = edit.kind == Kind::bits_changed;
        if (!is_epilogue && edit.node < state_nodes_) {
            touched.push_back(is_of_flags ? StatePart{edit.node, 0, flags}
                                          : StatePart{edit.node, static_cast<std::uint16_t>(label_of(edit.detail))});
        }
        if (edit.kind != Kind::edge_present &&
            (has_survived(edit.node) || (!is_of_flags && has_survived(end_of(edit.detail))))) {
            edits_.push_back(edit);
        }
    }
    const auto subject = [](const WorkGraph::Edit& edit) {
        return std::pair(edit.node, edit.kind == Kind::bits_changed ? ~Word{0} : edit.detail);
    };
    std::ranges::stable_sort(edits_, {}, subject);
    for (auto first = edits_.begin(), last = first; first != edits_.end(); first = last) {
        last = std::find_if(first, edits_.end(), [&](const auto& edit) { return subject(edit) != subject(*first); });
        if (first->kind != Kind::bits_changed) {
            if (first->kind == last[-1].kind) {
                add_edge_change(*first, writes, touched);
            }
        } else if (first->detail != graph_.bits(first->node)) {
            writes.push_back({first->node, 0, flags});
            touched.push_back(writes.back());
        }
    }
}

void AccessLog::add_edge_change(const WorkGraph::Edit& edit, std::vector<StatePart>& writes,
                                std::vector<StatePart>& touched) {
    using enum StatePart::Kind;
    const auto label = static_cast<std::uint16_t>(label_of(edit.detail));
    const Word end = end_of(edit.detail);
    for (const Word node : {Word{edit.node}, end}) {
        if (edit.kind == WorkGraph::Edit::Kind::edge_removed && node >= graph_.layout().permanent &&
            has_survived(node)) {
            touched.push_back({node_of(node), 0, existence});
        }
    }
    if (has_survived(edit.node)) {
        writes.insert(writes.end(), {{edit.node, label, out}, {edit.node, 0, all_out}});
        touched.push_back({edit.node, label, out});
        if (end == edit.node) {
            writes.push_back({edit.node, label, loop});
        }
        places_ += end < graph_.layout().permanent ? scatter(edit.detail) : 0;
    }
    if (has_survived(end)) {
        writes.insert(writes.end(), {{node_of(end), label, in}, {node_of(end), 0, all_in}});
        if (limits_incoming_[label]) {
            touched.push_back({node_of(end), label, in});
        }
    }
}

}  // namespace graft::engine
