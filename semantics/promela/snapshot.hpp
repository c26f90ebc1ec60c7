#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "semantics/front_end/graph_fields.hpp"

namespace graft::promela {

/// A state's graph, read in Promela's terms.
class Snapshot {
public:
    explicit Snapshot(HostGraph graph);
    Snapshot(const Snapshot&) = delete;
    Snapshot& operator=(const Snapshot&) = delete;
    ~Snapshot() = default;

    /// `User[1]`, for the name of a live process's node; otherwise empty.
    [[nodiscard]] std::string process(const std::string& node) const;

    /// A variable, an array element or a buffer.
    struct Entry {
        std::string owner;  ///< A process, or empty.
        std::string name;
        std::string value;
    };
    /// By a key that stays the same along a run.
    [[nodiscard]] std::map<std::string, Entry> values() const;

    /// Where a live process stands, and what it offers there: nothing if it has finished.
    struct Position {
        std::string node;
        std::string process;
        std::string place;
        std::string offers;
        std::string labels;
        bool is_valid_end = false;
        bool is_at_rest = true;  ///< If not, it has failed or is inside an atomic sequence, and offers nothing.
    };
    /// In the order of the pids.
    [[nodiscard]] std::vector<Position> positions() const;
    /// A line for each live process: where it stands, and what it offers there.
    [[nodiscard]] std::vector<std::string> whereabouts() const;
    /// Of the fault that has happened, if any.
    [[nodiscard]] std::string place_of_fault() const;

private:
    /// Empty if the process is not alive.
    [[nodiscard]] std::string name_of(NodeIndex process) const;
    [[nodiscard]] std::string owner_of(NodeIndex part) const;
    [[nodiscard]] std::string shown(NodeIndex node, const std::string& field) const;

    HostGraph graph_;
    GraphFields fields_{graph_};
    std::map<std::pair<std::string, std::string>, NodeIndex> legends_;
    std::map<std::int64_t, NodeIndex> channels_;
    std::map<std::int64_t, NodeIndex> processes_;
};

}  // namespace graft::promela
