#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "gxl/read/graphs/graph_readers.hpp"
#include "gxl/read/graphs/typing.hpp"
#include "gxl/read/labels/aspect_label.hpp"
#include "gxl/read/labels/text.hpp"

namespace graft::groove {

namespace {

class TypeGraphReader {
public:
    explicit TypeGraphReader(Diagnostics& problems) : problems_(problems) {}

    void add(const GxlGraph& source) {
        nodes_.assign(source.nodes.size(), {});
        for (const GxlEdge& edge : source.edges) {
            nodes_[edge.source].is_remark = nodes_[edge.source].is_remark || edge.label == "rem:";
        }
        std::vector<std::pair<const GxlEdge*, AspectLabel>> edges;
        for (const GxlEdge& edge : source.edges) {
            if (nodes_[edge.source].is_remark || nodes_[edge.target].is_remark) {
                continue;
            }
            source.check(problems_, edge, [&] {
                const AspectLabel label = parse_aspects(edge.label, GraphKind::type);
                if (!describe_node(edge, label)) {
                    edges.emplace_back(&edge, label);
                }
            });
        }
        for (std::size_t index = 0; index < nodes_.size(); ++index) {
            const GxlNode& node = source.nodes[index];
            source.check(problems_, node, [&] { declare(nodes_[index], source.place_at(node.offset)); });
        }
        for (const auto& entry : edges) {
            const GxlEdge& edge = *entry.first;
            source.check(problems_, edge, [&] { add_edge(edge, entry.second, source.place_at(edge.offset)); });
        }
    }

    TypeGraph finish() {
        for (const NodeType& type : types_.nodes) {
            if (!declared_.contains(type.name)) {
                problems_.error(type.place,
                                fmt::format("type {} is imported, but no active type graph declares it", type.name));
            }
        }
        check_ambiguity();
        spread_containment();
        return std::move(types_);
    }

private:
    struct Node {
        std::optional<EdgeEnd> type;
        bool is_abstract = false;
        bool is_imported = false;
        bool is_remark = false;
    };

    static void set_type(Node& node, const EdgeEnd& type) {
        if (node.type && node.type != type) {
            throw Malformed("the node already has a type");
        }
        node.type = type;
    }

    /// Returns false if the label is that of an edge.
    bool describe_node(const GxlEdge& edge, const AspectLabel& label) {
        Node& node = nodes_[edge.source];
        switch (label.aspect) {
            case Aspect::sort:
                if (label.text.empty()) {
                    set_type(node, label.sort);
                }
                return label.text.empty();
            case Aspect::import:
                node.is_imported = true;
                return true;
            case Aspect::subtype:
                return false;
            case Aspect::remark:
            case Aspect::colour:
            case Aspect::nodified_edge:  // It only changes how such nodes are drawn.
                return true;
            default:
                break;
        }
        const PlainLabel plain = parse_plain_label(label.text);
        if (plain.kind != LabelKind::type && !label.text.empty()) {
            return false;
        }
        node.is_abstract = node.is_abstract || label.aspect == Aspect::abstract;
        if (plain.kind == LabelKind::type) {
            require_loop(plain.kind, edge.source == edge.target);
            set_type(node, std::string(plain.name));
        }
        return true;
    }

    void declare(const Node& node, const Place& place) {
        if (!node.type && !node.is_remark) {
            throw Malformed("it has no 'type:' label");
        }
        const std::string* name = node.type ? std::get_if<std::string>(&*node.type) : nullptr;
        if (name == nullptr) {
            return;
        }
        const auto [entry, is_new] = node_types_.emplace(*name, types_.nodes.size());
        if (is_new) {
            types_.nodes.push_back({*name, {}, false, place});
        }
        NodeType& type = types_.nodes[entry->second];
        type.is_abstract = type.is_abstract || node.is_abstract;
        if (!node.is_imported) {
            declared_.insert(*name);
        }
    }

    void add_edge(const GxlEdge& edge, const AspectLabel& label, const Place& place) {
        const Node& from = nodes_[edge.source];
        const Node& to = nodes_[edge.target];
        if (!from.type || !to.type) {
            return;
        }
        const auto* source = std::get_if<std::string>(&*from.type);
        if (source == nullptr) {
            throw Malformed("a data type has no edges, flags or supertypes");
        }
        if (from.is_imported) {
            throw Malformed(fmt::format("type {} is imported, so it cannot be changed here", *source));
        }
        if (label.aspect == Aspect::subtype) {
            add_supertype(*source, *to.type);
            return;
        }
        EdgeType type{.source = *source, .target = *to.type, .place = place};
        if (label.aspect == Aspect::sort) {
            if (!is_hyphenated_name(label.text)) {
                throw Malformed(fmt::format("'{}' is not a valid name for a field", label.text));
            }
            // GROOVE ignores multiplicities on this spelling of an attribute.
            type.label = label.text;
            type.target = label.sort;
        } else {
            const PlainLabel plain = parse_plain_label(label.text);
            require_loop(plain.kind, edge.source == edge.target);
            type.label = plain.name;
            type.target = plain.kind == LabelKind::flag ? Flag{} : type.target;
            // No edge has an abstract type, so such a type's multiplicities never restrict one.
            type.is_abstract = label.aspect == Aspect::abstract;
            type.outgoing = type.is_abstract ? Multiplicity{} : label.outgoing;
            type.incoming = type.is_abstract ? Multiplicity{} : label.incoming;
            type.is_containment = label.is_containment;
        }
        const auto [entry, is_new] =
            edge_types_.emplace(std::tuple(type.source, type.label, type.target), types_.edges.size());
        (is_new ? types_.edges.emplace_back() : types_.edges[entry->second]) = std::move(type);
    }

    void add_supertype(const std::string& subtype, const EdgeEnd& target) {
        const auto* supertype = std::get_if<std::string>(&target);
        if (supertype == nullptr) {
            throw Malformed("a data type has no subtypes");
        }
        std::vector<std::string>& supertypes = types_.nodes[node_types_.at(subtype)].supertypes;
        if (std::ranges::count(supertypes, *supertype) == 0) {
            supertypes.push_back(*supertype);
        }
    }

    /// GROOVE looks for cycles of containment by label, whatever the edges' types.
    void spread_containment() {
        std::set<std::string> labels;
        for (const EdgeType& edge : types_.edges) {
            if (edge.is_containment) {
                labels.insert(edge.label);
            }
        }
        for (EdgeType& edge : types_.edges) {
            edge.is_containment = labels.contains(edge.label) && std::holds_alternative<std::string>(edge.target);
        }
    }

    /// Each edge of a graph must have one concrete type.
    void check_ambiguity() {
        const Typing typing(types_);
        for (const EdgeType& edge : types_.edges) {
            for (const std::string& source : typing.subtypes(edge.source)) {
                for (const EdgeType* other : typing.fields(source, edge.label)) {
                    if (other < &edge && !edge.is_abstract && !other->is_abstract &&
                        targets_overlap(typing, edge, *other)) {
                        problems_.error(edge.place, fmt::format("'{}' of type {} can be confused with '{}' of type {}",
                                                                edge.label, edge.source, other->label, other->source));
                    }
                }
            }
        }
    }

    static bool targets_overlap(const Typing& typing, const EdgeType& one, const EdgeType& other) {
        const auto* left = std::get_if<std::string>(&one.target);
        const auto* right = std::get_if<std::string>(&other.target);
        return left != nullptr && right != nullptr ? typing.overlap(*left, *right) : one.target == other.target;
    }

    Diagnostics& problems_;
    TypeGraph types_;
    std::map<std::string, std::size_t> node_types_;
    std::map<std::tuple<std::string, std::string, EdgeEnd>, std::size_t> edge_types_;
    std::set<std::string> declared_;
    std::vector<Node> nodes_;  ///< Of the graph at hand.
};

}  // namespace

TypeGraph read_type_graphs(const std::vector<GxlGraph>& sources, Diagnostics& problems) {
    TypeGraphReader reader(problems);
    for (const GxlGraph& source : sources) {
        reader.add(source);
    }
    return reader.finish();
}

}  // namespace graft::groove
