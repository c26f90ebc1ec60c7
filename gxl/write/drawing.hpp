#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gxl/write/aspect_graph.hpp"
#include "rules/model/rule.hpp"

namespace graft::gps_writer {

/// What applying a rule does to a node or edge.
enum class Fate : std::uint8_t { kept, erased, created };

/// Draws the nodes and edges of a rule, giving each the prefixes that say its role and its level.
class Drawing {
public:
    using Node = AspectGraph::Node;

    /// Where something is drawn. The default is the top level.
    struct Site {
        std::optional<Node> quantifier;
        bool is_embargo = false;
    };

    explicit Drawing(AspectGraph& graph) : graph_(graph) {}

    /// `keyword` is `forall`, `exists` or a variant; `name` is an identifier of its own.
    Site add_quantifier(const Site& parent, const std::string& keyword, const std::string& name);
    Node add_node(const Site& site, Fate fate = Fate::kept);
    Node add_constant(const Site& site, const Value& value);
    Node add_value(const Site& site, Sort sort);
    /// `operation` is such as `int:add`.
    void add_operation(const Site& site, const std::string& operation, const std::vector<Node>& operands, Node result);
    void add_edge(const Site& site, Node source, const std::string& label, Node target, Fate fate = Fate::kept);
    void add_count(const Site& site, Node result) { graph_.add_edge(*site.quantifier, "count", result); }
    void add_label(Node node, std::string label) { graph_.add_label(node, std::move(label)); }

    /// The number that the next node will get.
    [[nodiscard]] Node next_node() const { return static_cast<Node>(nodes_.size()); }
    /// Makes one embargo of the nodes from `first` on.
    void join_embargo(Node first);

private:
    struct Drawn {
        Site site;
        Fate fate = Fate::kept;
        std::string name;  ///< Of a quantifier.
        Node linked = 0;   ///< In an embargo, a node of the same connected part; the chain ends in its first node.
    };

    Node first_of_part(Node node);
    void link(Node left, Node right);

    AspectGraph& graph_;
    std::vector<Drawn> nodes_;
};

}  // namespace graft::gps_writer
