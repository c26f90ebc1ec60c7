#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "gxl/read/graphs/graph_readers.hpp"
#include "gxl/read/labels/aspect_label.hpp"
#include "gxl/read/labels/term.hpp"
#include "gxl/read/labels/text.hpp"
#include "gxl/read/rules/type_flags.hpp"

namespace graft::groove {

namespace {

/// Reads one graph into another, which may already hold nodes with the same names.
class HostGraphReader {
public:
    HostGraphReader(const GxlGraph& source, const Typing& typing, Diagnostics& problems, HostGraph& graph)
        : source_(source), typing_(typing), problems_(problems), graph_(graph), nodes_(source.nodes.size()) {}

    void read(std::unordered_map<std::string, NodeIndex>& named) {
        for (const GxlEdge& edge : source_.edges) {
            nodes_[edge.source].is_remark = nodes_[edge.source].is_remark || (edge.label == "rem:" && !edge.is_literal);
        }
        for_each_label([&](const GxlEdge& edge) { describe_node(edge); });
        add_nodes(named);
        for (std::uint32_t index = 0; index < nodes_.size(); ++index) {
            if (const GxlNode& node = source_.nodes[index]; !node.type.empty() && !nodes_[index].is_remark) {
                source_.check(problems_, node, [&] { add_type(index, node.type); });
            }
        }
        for (const auto& entry : types_) {
            source_.check(problems_, *entry.first, [&] { add_type(entry.first->source, entry.second); });
        }
        for (std::size_t index = 0; index < nodes_.size() && typing_.is_typed(); ++index) {
            if (is_plain(nodes_[index]) && graph_.node(nodes_[index].index).type.empty()) {
                source_.report(problems_, source_.nodes[index], "it has no type");
            }
        }
        for (const auto& entry : edges_) {
            source_.check(problems_, *entry.origin, [&] { add_edge(entry); });
        }
    }

private:
    struct Node {
        std::optional<Value> value;
        std::string_view name;
        NodeIndex index{};
        bool is_remark = false;
    };

    struct PendingEdge {
        const GxlEdge* origin = nullptr;
        std::string_view text;
        bool is_assignment = false;
    };

    static bool is_plain(const Node& node) { return !node.value && !node.is_remark; }

    template <typename Action>
    void for_each_label(const Action& action) {
        for (const GxlEdge& edge : source_.edges) {
            if (!nodes_[edge.source].is_remark && !nodes_[edge.target].is_remark) {
                source_.check(problems_, edge, [&] { action(edge); });
            }
        }
    }

    void describe_node(const GxlEdge& edge) {
        if (edge.is_literal) {
            edges_.push_back({&edge, edge.label, false});
            return;
        }
        const AspectLabel label = parse_aspects(edge.label, GraphKind::host);
        Node& node = nodes_[edge.source];
        if (label.aspect == Aspect::sort) {
            set_value(node, label);
        } else if (label.aspect == Aspect::id) {
            if (!is_identifier(label.text)) {
                throw Malformed(fmt::format("'{}' cannot name a node", label.text));
            }
            if (ids_.emplace(label.text, edge.source).first->second != edge.source) {
                throw Malformed(fmt::format("another node is already named '{}'", label.text));
            }
            node.name = label.text;
        } else if (label.aspect == Aspect::let) {
            edges_.push_back({&edge, label.text, true});
        } else if (label.aspect != Aspect::remark && label.aspect != Aspect::colour && !edge.label.empty()) {
            const PlainLabel plain = parse_plain_label(label.text);
            require_loop(plain.kind, edge.source == edge.target);
            if (plain.kind == LabelKind::type) {
                types_.emplace_back(&edge, plain.name);
            } else {
                edges_.push_back({&edge, label.text, false});
            }
        }
    }

    static void set_value(Node& node, const AspectLabel& label) {
        if (label.text.empty()) {
            throw Malformed("a value in a host graph must be a constant");
        }
        const Value value = parse_constant(label.sort, label.text);
        if (node.value && node.value != value) {
            throw Malformed("the node already has a value");
        }
        node.value = value;
    }

    void add_nodes(std::unordered_map<std::string, NodeIndex>& named) {
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            Node& node = nodes_[index];
            if (!is_plain(node)) {
                continue;
            }
            node.index = static_cast<NodeIndex>(graph_.nodes.size());
            if (!node.name.empty()) {
                node.index = named.emplace(node.name, node.index).first->second;
            }
            if (static_cast<std::size_t>(node.index) == graph_.nodes.size()) {
                // GROOVE's ids are mere numbers, but other tools' are the names that people know.
                graph_.add_node(
                    "", node.name.empty() && source_.foreign_offset ? source_.nodes[index].id : std::string(node.name));
            }
        }
    }

    [[nodiscard]] NodeIndex source_at(std::uint32_t node) const {
        if (nodes_[node].value) {
            throw Malformed("a value has no type, flags or outgoing edges");
        }
        return nodes_[node].index;
    }

    void add_type(std::uint32_t node, std::string_view name) {
        const NodeIndex index = source_at(node);
        std::string& type = graph_.nodes[static_cast<std::size_t>(index)].type;
        if (type.empty()) {
            type = name;
        } else if (type != name) {
            if (typing_.is_typed()) {
                throw Malformed(fmt::format("the node already has type {}", type));
            }
            graph_.add_flag(index, type_flag(name));
        }
        if (typing_.is_typed() && typing_.require_type(type).is_abstract) {
            throw Malformed(fmt::format("type {} is abstract", type));
        }
    }

    void add_edge(const PendingEdge& pending) {
        HostEdge edge{source_at(pending.origin->source), {}, Flag{}};
        if (pending.is_assignment) {
            Assignment assignment = parse_assignment(pending.text);
            const Term& value = assignment.value;
            if (value.kind != Term::Kind::constant || (value.prefix && value.prefix != sort_of(value.constant))) {
                throw Malformed("a value in a host graph must be a constant");
            }
            edge.label = std::move(assignment.field);
            edge.target = value.constant;
        } else {
            const GxlEdge& origin = *pending.origin;
            const PlainLabel plain =
                origin.is_literal ? PlainLabel{.name = pending.text} : parse_plain_label(pending.text);
            const Node& target = nodes_[origin.target];
            edge.label = plain.name;
            if (const std::optional<Value>& value = origin.value ? origin.value : target.value) {
                edge.target = *value;
            } else if (plain.kind == LabelKind::edge) {
                edge.target = target.index;
            }
        }
        check_type(edge);
        graph_.edges.push_back(std::move(edge));
    }

    /// Ends without a known type have been reported.
    void check_type(const HostEdge& edge) const {
        if (!typing_.is_typed()) {
            return;
        }
        const std::string& source = graph_.node(edge.source).type;
        const EdgeEnd target = end_of(graph_, edge);
        const auto* target_type = std::get_if<std::string>(&target);
        if (typing_.find(source) != nullptr && (target_type == nullptr || typing_.find(*target_type) != nullptr)) {
            typing_.require_edge(source, edge.label, target, true);
        }
    }

    const GxlGraph& source_;
    const Typing& typing_;
    Diagnostics& problems_;
    HostGraph& graph_;
    std::vector<Node> nodes_;
    std::unordered_map<std::string_view, std::uint32_t> ids_;
    std::vector<std::pair<const GxlEdge*, std::string_view>> types_;
    std::vector<PendingEdge> edges_;
};

}  // namespace

HostGraph read_host_graphs(const std::vector<GxlGraph>& sources, const Typing& typing, Diagnostics& problems) {
    HostGraph graph;
    std::unordered_map<std::string, NodeIndex> named;
    for (const GxlGraph& source : sources) {
        HostGraphReader(source, typing, problems, graph).read(named);
    }
    return graph;
}

EdgeEnd end_of(const HostGraph& graph, const HostEdge& edge) {
    if (const auto* node = std::get_if<NodeIndex>(&edge.target)) {
        return graph.node(*node).type;
    }
    if (const auto* value = std::get_if<Value>(&edge.target)) {
        return sort_of(*value);
    }
    return Flag{};
}

}  // namespace graft::groove
