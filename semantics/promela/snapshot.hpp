#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "rules/model/host_graph.hpp"

namespace graft::promela {

/// A state's graph, read in Promela's terms.
class Snapshot {
public:
    explicit Snapshot(const HostGraph& graph);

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

    /// A line for each live process: where it stands, and what it offers there.
    [[nodiscard]] std::vector<std::string> whereabouts() const;
    /// Of the fault that has happened, if any.
    [[nodiscard]] std::string place_of_fault() const;

private:
    struct Node {
        std::string name;
        std::string type;
        std::map<std::string, Value> attributes;
        std::map<std::string, std::size_t> links;

        [[nodiscard]] std::string text(const std::string& field) const;
        [[nodiscard]] std::int64_t number(const std::string& field) const;
    };

    [[nodiscard]] static std::string name_of(const Node& process);
    [[nodiscard]] std::string owner_of(const Node& part) const;
    [[nodiscard]] std::string shown(const Node& node, const std::string& field) const;

    std::vector<Node> nodes_;
    std::map<std::pair<std::string, std::string>, const Node*> legends_;
    std::map<std::int64_t, const Node*> channels_;
    std::map<std::int64_t, const Node*> processes_;
};

}  // namespace graft::promela
