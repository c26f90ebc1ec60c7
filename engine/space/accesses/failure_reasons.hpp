#pragma once

#include "engine/space/accesses/access_log.hpp"
#include "engine/space/accesses/fact_table.hpp"

namespace graft::engine {

/// Tells why a plan has no match, in fewer reads than the matcher made. A test that held before another failed is no
/// reason, and neither is a candidate that failed before another was a witness. With fewer reads, fewer steps conflict
/// with an agent that waits. Of two reasons it takes the one with fewer *contested* parts: those that have facts. While
/// it exists, it also keeps the matcher from reading a contested part in a branch that fails for another reason.
///
/// It runs the plan in three-valued logic: a register can be unknown, and an operation on it settles nothing.
class FailureReasons {
public:
    FailureReasons(Workspace& workspace, AccessLog& log, FactTable& facts);
    FailureReasons(const FailureReasons&) = delete;
    FailureReasons& operator=(const FailureReasons&) = delete;

    /// For a plan in which the matcher has just found nothing. Appends reads that are enough for that, unless the plan
    /// needs an operation that this does not follow. It then returns false.
    bool add(Address plan, std::vector<StatePart>& reads);
    /// For a plan that the matcher has just run: the facts of which each is enough for no match, in any graph that
    /// agrees with this one on the reads that are appended.
    FactSet find_blockers(Address plan, std::vector<StatePart>& reads);

private:
    class Combination;

    FactSet force_failure(const Op* plan, bool uses_facts, std::vector<StatePart>& reads);
    bool is_dead_end(const Op& op);

    // Each returns the facts of which any one makes the plan succeed, or with `!to_hold` fail, and appends the reads
    // that this rests on. If there are no such facts, it appends nothing.
    FactSet force(const Op* op, bool to_hold);
    FactSet force_edges(const Op* op, bool to_hold);
    FactSet force_edges_by_reading(const Op* op, bool to_hold);
    FactSet force_with_end(const Op* op, Word end, bool to_hold);
    FactSet force_path(const Op* op, bool to_hold);
    FactSet force_scan(const Op* op, bool to_hold);
    FactSet force_cases(const Op* op, Word key, bool to_hold);
    // The same for one operation that tests or computes, without the rest of the plan.
    FactSet force_test(const Op* op, bool to_hold);
    FactSet force_test_by_facts(const Op* op, bool to_hold);

    /// Empty if that is unknown.
    std::optional<bool> test(const Op* op);
    /// `nothing` if that is unknown.
    Word value(TermId term);
    [[nodiscard]] bool has_known_inputs(TermId id) const;

    const Code& code_;
    const WorkGraph& graph_;
    Evaluator& evaluator_;
    Word* registers_;
    AccessLog& log_;
    FactTable& facts_;
    bool is_forcing_ = false;  ///< `is_dead_end` then waits: a term can call a function, which runs the matcher.
    bool uses_facts_ = false;
    std::vector<StatePart> reasons_;
};

}  // namespace graft::engine
