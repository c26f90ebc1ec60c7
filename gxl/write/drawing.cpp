#include "gxl/write/drawing.hpp"

#include <algorithm>

#include "gxl/write/notation.hpp"

namespace graft::gps_writer {
namespace {

std::string role_keyword(const Drawing::Site& site, Fate fate) {
    return site.is_embargo ? "not" : fate == Fate::erased ? "del" : fate == Fate::created ? "new" : "use";
}

}  // namespace

Drawing::Site Drawing::add_quantifier(const Site& parent, const std::string& keyword, const std::string& name) {
    const Node node = add_node({});
    nodes_[node].name = name;
    graph_.add_label(node, keyword + '=' + name + ':');
    if (parent.quantifier) {
        graph_.add_edge(node, "in", *parent.quantifier);
    }
    return {node};
}

Drawing::Node Drawing::add_node(const Site& site, Fate fate) {
    const Node node = graph_.add_node();
    nodes_.push_back({site, fate, {}, node});
    if (const std::string role = role_keyword(site, fate); role != "use") {
        graph_.add_label(node, role + ':');
    }
    if (site.quantifier) {
        graph_.add_edge(node, "@", *site.quantifier);
    }
    return node;
}

Drawing::Node Drawing::add_constant(const Site& site, const Value& value) {
    const Node node = add_node(site);
    graph_.add_label(node, value_label(value));
    return node;
}

Drawing::Node Drawing::add_value(const Site& site, Sort sort) {
    const Node node = add_node(site);
    graph_.add_label(node, sort_keyword(sort) + ':');
    return node;
}

void Drawing::add_operation(const Site& site, const std::string& operation, const std::vector<Node>& operands,
                            Node result) {
    const Node product = add_node(site);
    graph_.add_label(product, "prod:");
    for (std::size_t i = 0; i < operands.size(); ++i) {
        graph_.add_edge(product, "arg:" + std::to_string(i), operands[i]);
        link(product, operands[i]);
    }
    graph_.add_edge(product, operation, result);
    link(product, result);
}

void Drawing::add_edge(const Site& site, Node source, const std::string& label, Node target, Fate fate) {
    // Whatever the rule matches at a node that it deletes must be marked as deleted too.
    if (nodes_[source].fate == Fate::erased || nodes_[target].fate == Fate::erased) {
        fate = Fate::erased;
    }
    std::string prefix = role_keyword(site, fate);
    if (nodes_[source].site.quantifier != site.quantifier && nodes_[target].site.quantifier != site.quantifier) {
        prefix += '=' + nodes_[*site.quantifier].name;
    }
    graph_.add_edge(source, prefix == "use" ? label : prefix + ':' + label, target);
    link(source, target);
}

void Drawing::join_embargo(Node first) {
    for (Node node = first + 1; node < next_node(); ++node) {
        if (first_of_part(node) == node) {
            graph_.add_edge(first, "or:", node);
        }
    }
}

Drawing::Node Drawing::first_of_part(Node node) {
    while (nodes_[node].linked != node) {
        node = nodes_[node].linked;
    }
    return node;
}

void Drawing::link(Node left, Node right) {
    if (nodes_[left].site.is_embargo && nodes_[right].site.is_embargo) {
        const Node one = first_of_part(left);
        const Node other = first_of_part(right);
        nodes_[std::max(one, other)].linked = std::min(one, other);
    }
}

}  // namespace graft::gps_writer
