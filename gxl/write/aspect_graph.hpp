#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace graft::gps_writer {

/// A graph as GROOVE stores it: all meaning is in the labels, and a node's labels are loops.
class AspectGraph {
public:
    using Node = std::uint32_t;

    /// `role` is `graph`, `rule` or `type`.
    AspectGraph(std::string name, std::string role) : name_(std::move(name)), role_(std::move(role)) {}

    void set_property(std::string key, std::string value) {
        properties_.emplace_back(std::move(key), std::move(value));
    }
    Node add_node() { return node_count_++; }
    void add_label(Node node, std::string label) { add_edge(node, std::move(label), node); }
    void add_edge(Node source, std::string label, Node target) { edges_.push_back({source, target, std::move(label)}); }

    [[nodiscard]] std::string to_gxl() const;

private:
    struct Arc {
        Node source = 0;
        Node target = 0;
        std::string label;
    };

    std::string name_;
    std::string role_;
    std::vector<std::pair<std::string, std::string>> properties_;
    Node node_count_ = 0;
    std::vector<Arc> edges_;
};

}  // namespace graft::gps_writer
