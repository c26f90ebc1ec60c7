#pragma once

#include "base/containers.hpp"
#include "engine/accesses.hpp"
#include "engine/step/workspace.hpp"

namespace graft::engine {

/// Turns what a matcher reads, and what a graph's undo log holds, into parts of the state that was loaded.
class AccessLog {
public:
    /// `limits_incoming` is by label, and must outlive the log.
    AccessLog(Workspace& workspace, const std::vector<bool>& limits_incoming);
    AccessLog(const AccessLog&) = delete;
    AccessLog& operator=(const AccessLog&) = delete;

    /// The nodes that the graph has now are the state's.
    void start_state() { state_nodes_ = graph_.node_bound(); }
    [[nodiscard]] bool is_of_state(NodeId node) const { return node < state_nodes_; }

    void listen(bool is_on) { matcher_.read_log = is_on ? &log_ : nullptr; }
    /// Appends what the matcher has read since the last call.
    void take_reads(std::vector<StatePart>& reads);
    /// The next `take_reads` appends these too.
    void put_back(const std::vector<StatePart>& reads) { append(noted_, reads); }
    /// If set, it sees each operation first. Where it says that the plan fails from there on, the matcher turns back.
    std::function<bool(const Op&)> is_dead_end;

    // These append one read, if that part can change. The matcher must have read nothing since `take_reads`.
    void add_edge_read(NodeId node, bool backwards, LabelId label, std::vector<StatePart>& reads);
    void add_loop_read(NodeId node, LabelId label, std::vector<StatePart>& reads);
    void add_flags_read(NodeId node, std::vector<StatePart>& reads);
    void add_scan_read(const Op& scan, std::vector<StatePart>& reads) const;
    /// All ends of the path from that word. It appends what finding them has read.
    std::vector<Word> path_ends(const Op& path, Word from, std::vector<StatePart>& reads);

    /// A merger copies the edges and flags of the node that it removes. So a later rule that reads the other node reads
    /// those too, even if its recipe then fails and writes nothing.
    void add_merger_reads(WorkGraph::Mark since, std::vector<StatePart>& reads);
    /// Appends what the edits since the mark have changed in the end. An edit that has changed nothing might in
    /// another graph, so `touched` gets the part of every edit, or in an epilogue those that were overwritten.
    void add_edits(WorkGraph::Mark since, bool is_epilogue, std::vector<StatePart>& writes,
                   std::vector<StatePart>& touched);
    /// A hash of the permanent nodes that those edits have made edges to, such as the places in a program.
    [[nodiscard]] std::uint64_t last_places() const { return places_; }

private:
    void add_edge_change(const WorkGraph::Edit& edit, std::vector<StatePart>& writes, std::vector<StatePart>& touched);
    [[nodiscard]] bool has_survived(Word word) const { return word < state_nodes_ && graph_.is_alive(node_of(word)); }

    const Code& code_;
    const WorkGraph& graph_;
    TypeSet varying_types_;
    bool has_mergers_;
    Matcher& matcher_;
    const std::vector<bool>& limits_incoming_;
    ReadLog log_;
    PathFinder paths_{code_, graph_};
    std::vector<StatePart> noted_;
    std::vector<WorkGraph::Edit> edits_;
    NodeId state_nodes_ = 0;
    std::uint64_t places_ = 0;
};

}  // namespace graft::engine
