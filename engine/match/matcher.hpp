#pragma once

#include <array>
#include <memory>

#include "engine/buffer.hpp"
#include "engine/match/events.hpp"
#include "engine/match/path_finder.hpp"
#include "engine/match/scan_index.hpp"
#include "engine/match/terms.hpp"
#include "engine/watchdog.hpp"

namespace graft::engine {

/// Runs linked plans on a graph.
class Matcher {
public:
    struct Wishes {
        bool first_only = false;
        bool with_variables = false;
        /// With `first_only`: each scan starts where it last succeeded, so working through a large graph is linear.
        bool resumes_scans = false;
        /// With `first_only`: scans try the newest nodes first, since those are the likeliest to match where none did.
        bool prefers_new_nodes = false;
        /// One event may stand for those of its node's twins, by its weight. No control variable may hold a node, apart
        /// from those in the registers.
        bool counts_twins = false;
    };

    Matcher(const Code& code, const WorkGraph& graph, Evaluator& evaluator, EventStack& events, Watchdog& watchdog);

    /// Pushes the distinct events. The caller's variables must be in the evaluator's first registers.
    void find(Address plan, Wishes wishes);

    /// Whether the operation holds. If it binds a register, that gets the first candidate. It may have no subplan.
    bool run_alone(const Op& op);

    /// A match that would apply but for an operation that has no result.
    struct Failure {
        std::uint32_t rule = 0;
        Arithmetic::Failure operation;
    };
    /// The last that `find` has met, until the caller resets it. Only if the grammar reports the error `arithmetic`.
    std::optional<Failure> failure;
    /// It has fallen back on the plans for irregular graphs, since the caller last reset this.
    bool has_met_irregular_graph = false;

    /// See `PathFinder`.
    bool shares_paths = false;

    /// If set, it learns what `find` reads. The events are incomplete once it says that the search is global.
    ReadLog* read_log = nullptr;

private:
    /// A `forall` in progress.
    struct Universal {
        const std::vector<Fold>* folds = nullptr;
        std::size_t trail_base = 0;
        std::size_t matches = 0;
        std::vector<Word> totals;
        Buffer<Word> settled;  ///< The records of the matches that hold in one way only.
        /// For each of the other matches, the records of each way.
        std::vector<std::vector<std::vector<Word>>> choices;
        std::vector<std::vector<Word>> ways;
    };

    // Each returns true to end the innermost search.
    bool run(const Op* op) { return read_log == nullptr ? run<false>(op) : run<true>(op); }
    template <bool LogsReads>
    bool run(const Op* op);
    /// Tells `read_log` what the operation is about to read. False if that makes the search global.
    bool log_reads(const Op* op);
    bool scan(const Op* op);
    bool scan_onwards(const Op* op);
    bool run_branch(Word address);
    bool run_fork(const Op* op);
    void run_flag_tables(const Op* op);
    /// Runs the tests that need no search without a call, and then the rest.
    bool run_candidate(const Op* op);
    /// Whether this search is known to have come to the `forall` before, with the same values for all that matters.
    bool is_repeat(const Op* op);
    bool run_cell_switch(const Op* op);
    bool run_for_each(const Op* op, Edges edges);
    bool run_for_each(const Op* op, std::span<const Case> nodes);
    bool run_any_edge(const Op* op);
    bool run_path(const Op* op);
    bool run_switch(const Op* op);
    bool run_label_switch(const Op* op);
    bool run_cases(const Op* op, Word key);
    bool run_record(const Op* op);
    bool run_forall(const Op* op);
    bool run_combinations(const Op* op, const Universal& universal);
    bool run_each(const Op* op);
    bool collect(const Op* op);

    // In indexed_scans.cpp.
    [[nodiscard]] bool is_indexed(std::size_t nodes) const {
        return nodes >= graph_.layout().least_indexed_scan && read_log == nullptr && !seeks_failure_ &&
               !wishes_.prefers_new_nodes;
    }
    /// Goes round once from the place `start`, and leaves there the place at which the search ended.
    bool scan_candidates(const Op* op, TypeId type, std::size_t& start);
    bool passes_filter(const Op* op, const ScanIndex::Scan& known, NodeId node);
    void run_for_twins(const Op* op, std::span<const NodeId> twins);

    // In functions.cpp.
    Word call(const Term& term);
    void confirm_failure(const FunctionCode& function);
    bool note_result(const Op* op);
    bool run_range(const Op* op);

    // The search for a `Failure`, in failures.cpp.
    void find_failure(Address plan);
    bool run_past_undefined(const Op* op);
    bool run_past_undefined_node(const Op* op);
    bool run_in_doubt(const Op* op);
    bool run_subplan_for_failure(const Op* op);
    bool end_in_doubt();
    bool note_failure(const Op* op);

    [[nodiscard]] bool has_bits(const Op* op) const {
        return (graph_.bits(node_of(registers_[op->a])) & (op->set | op->clear)) == op->set;
    }
    [[nodiscard]] bool is_within(const Op* op) const { return registers_[op->a] - op->set <= op->clear; }
    [[nodiscard]] bool has_edge(const Op* op) const;
    [[nodiscard]] bool leaves_dangling_edge(const Op* op) const;

    const Code& code_;
    const WorkGraph& graph_;
    Evaluator& evaluator_;
    EventStack& events_;
    Watchdog& watchdog_;
    Word* registers_;
    Wishes wishes_;
    Buffer<Word> trail_;                    ///< The records of the event under construction.
    std::vector<std::size_t> scan_starts_;  ///< Per operation.
    /// A recent arrival at a `forall`.
    struct Arrival {
        std::uint64_t search = 0;
        const Op* op = nullptr;
        std::array<Word, most_deciding_registers> values{};

        bool operator==(const Arrival&) const = default;
    };
    std::vector<Arrival> arrivals_;  ///< By a hash.
    std::uint64_t searches_ = 0;
    ScanIndex index_;
    std::uint32_t weight_ = 1;  ///< Of the match under construction.
    /// The searches of `path` operations. One goes on while the rest of its plan runs, so they nest.
    std::vector<std::unique_ptr<PathFinder>> path_finders_;
    std::size_t path_depth_ = 0;
    std::vector<std::unique_ptr<Universal>> universals_;
    std::size_t universal_depth_ = 0;
    Universal* universal_ = nullptr;

    /// The innermost call of a function.
    struct Call {
        const FunctionCode* function = nullptr;
        Word result = nothing;
    };
    Call call_;
    std::size_t call_depth_ = 0;
    std::vector<Word> saved_registers_;

    bool seeks_failure_ = false;
    bool is_confirming_ = false;  ///< Within `confirm_failure`.
    /// The innermost search has passed a test that an undefined value left open.
    bool is_in_doubt_ = false;
    /// It has reached its end in that way.
    bool has_doubtful_match_ = false;
};

}  // namespace graft::engine
