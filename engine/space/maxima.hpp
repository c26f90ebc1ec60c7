#pragma once

#include <atomic>
#include <vector>

#include "engine/explore.hpp"
#include "engine/step/workspace.hpp"

namespace graft::engine {

/// The highest values that one integer attribute has had. One thread raises them while any number compare; a stale
/// record only makes a state look higher than it is.
class Maxima {
public:
    Maxima(const Program& program, const std::string& attribute);

    // Both are for a state that has just been loaded. They may pass over values that the one loaded before had too.
    [[nodiscard]] bool is_exceeded(const Workspace& workspace) const;
    /// Returns the highest value that is a new record, if any is.
    std::optional<std::int64_t> raise(const Workspace& workspace);
    [[nodiscard]] std::vector<std::int64_t> records() const { return {records_.begin(), records_.end()}; }
    /// Takes over the records of a saved search, or those of all processes.
    void restore(const std::vector<std::int64_t>& records);
    [[nodiscard]] Bounds bounds() const;

private:
    /// Calls `visit(record, value)` on each value until it returns true.
    template <typename Visit>
    bool any_value(const Workspace& workspace, const Visit& visit) const;
    [[nodiscard]] std::size_t record_of(const WorkGraph& graph, NodeId node) const;

    const Program& program_;
    std::string attribute_;
    std::optional<LabelId> label_;
    TypeSet types_;
    /// One for each start node that has an identity, and a last one for all other nodes.
    std::vector<std::atomic<std::int64_t>> records_;
};

}  // namespace graft::engine
