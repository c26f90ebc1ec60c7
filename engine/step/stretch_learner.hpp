// Finds out a stretch by running its rules. Its steps are those that `TransactionSearch` would take.
//
// A stretch that *looks ahead* goes further in two ways. It follows a step into a nested recipe, and takes the step
// back if the recipe gets stuck. And where a trusted confluent procedure scans a type, as one that picks the next
// process or collects garbage does, it tries the nodes that it has touched, since any order will do. When none of those
// is left, it can go on under an `Assumption` about all the others.
#pragma once

#include <map>

#include "engine/step/stretch_memo.hpp"
#include "engine/step/symbolic_run.hpp"

namespace graft::engine {

/// At `position`, no step succeeds with any node but the `tried` ones. That holds if none did before the stretch, and
/// the stretch has changed nothing that their attempts read.
struct Assumption {
    ControlState::Summary position;
    std::vector<Word> stack;  ///< Without nodes and symbols.
    std::vector<NodeId> tried;
    std::vector<NodeId> removed;
    std::vector<Read> written;
};

class StretchLearner {
public:
    StretchLearner(Workspace& workspace, const LocalView& view);

    /// Each leaves the graph as it was. `woken` are further nodes for the scans to try.
    void learn(const ControlState& start, bool looks_ahead, std::span<const NodeId> woken);
    /// The stretch is stuck if no step at `position` succeeds when the position's scans see only this node.
    void learn_attempt(const ControlState& position, NodeId candidate);

    [[nodiscard]] const FirstScans& scans_at(const ControlState& position);

    // What was learnt, in the graph's words and the run's symbols.
    [[nodiscard]] const Stretch& stretch() const { return stretch_; }
    [[nodiscard]] const SymbolicRun& run() const { return run_; }
    [[nodiscard]] const Assumption& assumption(std::size_t index) const { return assumptions_[index]; }
    /// New nodes come first, and removals of edges before additions.
    [[nodiscard]] std::span<const WorkGraph::Edit> changes() const { return changes_; }
    [[nodiscard]] const ControlState& after_last_step() const { return end_.arrival; }
    [[nodiscard]] const ControlState& after_verdicts() const { return end_.position; }
    /// A read that leads to a node which no rule has matched, and which has lost an edge to a deleted one.
    [[nodiscard]] Read way_to(NodeId node) const { return ways_.at(node); }
    /// How many matches and steps all learning so far has cost.
    [[nodiscard]] std::uint64_t work() const { return work_; }

private:
    enum class Verdict : std::uint8_t { success, failure, unknown };
    struct Point {
        ControlState arrival;   ///< After the last step,
        ControlState position;  ///< and after the verdicts since.
        std::uint32_t steps = 0;
        std::uint32_t lowest_transience = 0;  ///< Since the last step.
        bool has_verdicts = false;
    };

    template <typename Search>
    void run_until_unspoilt(const ControlState& start, std::uint64_t most_work, const Search& search);
    /// Goes on until no more than `transience` atomic blocks are open. With 0, it goes as far as it can.
    Verdict go_on(std::uint32_t transience);
    Verdict try_touched_nodes(const FirstScans& scans);
    Verdict attempt(const FirstScans* scans, Word candidate);
    Verdict try_event(Event event);
    void keep_end();
    [[nodiscard]] bool is_long_enough();

    void find_touched_nodes();
    [[nodiscard]] bool may_assume() const;
    struct FailedAttempt {
        NodeId node = 0;
        std::size_t facts_begin = 0;
        std::size_t facts_end = 0;
    };
    void assume_others_fail(std::span<const FailedAttempt> failed);
    [[nodiscard]] std::vector<WorkGraph::Edit> net_changes() const;

    Workspace& workspace_;
    WorkGraph& graph_;
    SymbolicRun run_;
    std::map<Address, FirstScans> scans_;
    std::uint64_t work_ = 0;

    bool looks_ahead_ = false;
    std::span<const NodeId> woken_;
    std::uint64_t work_limit_ = 0;
    std::size_t depth_ = 0;
    Point now_;
    ControlState target_;
    ActionId last_rule_ = 0;
    ActionId landmark_ = 0;

    /// The last point at which the stretch can end.
    Point end_;
    WorkGraph::Mark end_mark_ = 0;
    std::size_t end_facts_ = 0;

    std::vector<NodeId> touched_;
    std::vector<NodeId> moved_;  ///< Those that it started from, or with which a scan has succeeded.
    std::unordered_map<NodeId, Read> ways_;
    WorkGraph::Mark touched_mark_ = 0;
    std::size_t next_touched_ = 0;

    Stretch stretch_;
    std::vector<Assumption> assumptions_;
    std::vector<WorkGraph::Edit> changes_;
};

}  // namespace graft::engine
