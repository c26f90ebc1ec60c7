#pragma once

#include "engine/space/accesses/access_log.hpp"

namespace graft::engine {

/// Tells why a plan has no match, in fewer reads than the matcher made. A test that held before another failed is no
/// reason, and neither is a candidate that failed before another was a witness. With fewer reads, fewer steps conflict
/// with an agent that waits.
class FailureReasons {
public:
    FailureReasons(Workspace& workspace, AccessLog& log);

    /// For a plan in which the matcher has just found nothing. Appends reads that are enough for that, unless the plan
    /// needs an operation that this does not follow. It then returns false.
    bool add(Address plan, std::vector<StatePart>& reads);

private:
    enum class Result : std::uint8_t { fails, holds, unknown };

    // Each appends the reasons for its result.
    Result follow(const Op* op);
    Result test(const Op* op);
    Result follow_edges(const Op* op);
    Result follow_scan(const Op* op);
    Result follow_cases(const Op* op, Word key, std::size_t failures);
    /// One of several ways. If it holds, the reasons from `failures` on of the earlier ones are dropped.
    Result try_way(const Op* op, std::size_t failures);
    void forget(std::size_t first, std::size_t last);

    const Code& code_;
    const WorkGraph& graph_;
    Evaluator& evaluator_;
    AccessLog& log_;
    std::vector<StatePart> reasons_;
};

}  // namespace graft::engine
