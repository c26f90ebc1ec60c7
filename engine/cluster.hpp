#pragma once

#include <string>
#include <vector>

namespace graft {

/// The processes that share a search. Each calls `explore` with the same grammar and limits, and each gets the result.
class Cluster {
public:
    Cluster() = default;
    Cluster(const Cluster&) = delete;
    Cluster& operator=(const Cluster&) = delete;
    virtual ~Cluster() = default;

    [[nodiscard]] virtual unsigned size() const = 0;
    /// This process, counted from 0. Process 0 is the leader.
    [[nodiscard]] virtual unsigned rank() const = 0;
    /// All processes call it together, with a message for each, and get a message from each.
    virtual std::vector<std::string> exchange(std::vector<std::string> messages) = 0;
};

}  // namespace graft
