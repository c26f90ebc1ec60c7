#include "gxl/read/storage/gxl_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <set>
#include <tuple>
#include <unordered_map>

#include "base/xml.hpp"
#include "gxl/read/labels/aspect_label.hpp"
#include "gxl/read/labels/text.hpp"

namespace graft::groove {

namespace {

using Element = pugi::xml_node;

void report_at(const GxlGraph& graph, std::size_t offset, Diagnostics& problems, const std::string& message) {
    problems.error(graph.place_at(offset), graph.title + message);
}

std::string_view link_of(const Element& element) {
    return element.find_attribute([](const auto& attribute) { return xml::name_of(attribute) == "href"; }).value();
}

/// The part after the `#` of the link in the element's `<type>`; empty if it has none.
std::string_view type_of(const Element& element) {
    const std::string_view link = link_of(xml::child(element, "type"));
    return link.substr(link.rfind('#') + 1);
}

/// GrGen puts the graph's schema, which is a graph too, in the same file.
bool is_schema(const Element& graph) {
    return type_of(graph) == "gxl-1.0";
}

/// The `<string>`, `<int>` or the like in an `<attr>`.
Element value_element(const Element& attr) {
    return attr.find_child([](const Element& child) {
        return child.type() == pugi::node_element && !xml::is_named(child, {"attr", "type"});
    });
}

/// The IAM database has tags such as `<Integer>` and `<double>`, and the value of some attributes beside their name.
Value value_of(const Element& attr) {
    if (!xml::child(attr, "attr").empty()) {
        throw Malformed("an attribute of an attribute is not supported");
    }
    const Element element = value_element(attr);
    if (!element && attr.attribute("value")) {
        return std::string(attr.attribute("value").value());
    }
    if (!element || element.next_sibling().type() == pugi::node_element) {
        throw Malformed("it must have one value, such as <int>1</int>");
    }
    const std::string tag = boost::to_lower_copy(std::string(xml::name_of(element)));
    const std::string text = xml::text_of(element);
    std::string_view word = trimmed(text);
    word.remove_prefix(word.starts_with('+') ? 1 : 0);
    std::optional<Value> value;
    if (xml::is_among(tag, {"string", "enum", "locator"})) {
        value = tag == "locator" ? std::string(link_of(element)) : text;
    } else if (xml::is_among(tag, {"int", "integer", "long"})) {
        // IAM's proteins have their sequences of amino acids in an <int>.
        const bool is_capitals =
            !word.empty() && std::ranges::all_of(word, [](char c) { return c >= 'A' && c <= 'Z'; });
        value = is_capitals ? text : parse_number(word, Sort::integer);
    } else if (xml::is_among(tag, {"float", "double"})) {
        value = parse_number(word, Sort::real);
    } else if (!xml::is_among(tag, {"bool", "boolean"})) {
        throw Malformed(
            fmt::format("<{}> is not supported: a value is a bool, int, float, string, enum or locator", tag));
    } else if (const std::string truth = boost::to_lower_copy(std::string(word));
               xml::is_among(truth, {"true", "false"})) {
        value = truth == "true";
    }
    if (!value) {
        throw Malformed(fmt::format("'{:.40}' is no <{}>", text, tag));
    }
    return *value;
}

bool is_groove_label(std::string_view label) {
    try {
        parse_plain_label(parse_aspects(label, GraphKind::host).text);
        return label.find(':') != std::string_view::npos;
    } catch (const Malformed&) {
        return false;
    }
}

class GxlReader {
public:
    explicit GxlReader(GxlGraph& graph) : graph_(graph), document_(xml::parse(graph.file, graph.title + ": ")) {
        problems_.add_source(graph.file);
    }

    void read() {
        const Element root = instance_graph();
        graph_.offset = xml::offset_of(root);
        is_from_groove_ = root.attribute("role") || root.find_child_by_attribute("name", "$version");
        read_edge_mode(root);
        for (const Element& element : root.children()) {
            if (xml::name_of(element) == "attr") {
                read_graph_attribute(element);
            }
        }
        for (const Element& element : root.children()) {
            if (xml::name_of(element) == "node") {
                read_node(element);
            } else if (!xml::is_named(element, {"attr", "edge", "type"})) {
                refuse(element);
            }
        }
        for (const Element& element : root.children()) {
            if (xml::name_of(element) == "edge") {
                read_edge(element);
            }
        }
        problems_.throw_if_any();
        if (graph_.foreign_offset) {
            add_foreign_edges();
        } else {
            for (Link& link : links_) {
                graph_.edges.push_back(std::move(link.edge));
            }
        }
    }

private:
    struct Attribute {
        std::string name;
        Value value;
        std::size_t offset = 0;
    };
    using Attributes = std::vector<Attribute>;

    /// An `<edge>`, with all that GROOVE's edges lack.
    struct Link {
        GxlEdge edge;
        bool is_directed = true;
        Attributes attributes;
    };

    void complain(const Element& element, const std::string& message) {
        report_at(graph_, xml::offset_of(element), problems_, ": " + message);
    }

    void refuse(const Element& element) {
        const std::string_view name = xml::name_of(element);
        const std::string_view parent = xml::name_of(element.parent());
        if (name == "rel") {
            complain(element, "a hyperedge (<rel>) is not supported");
        } else if (name == "graph") {
            complain(element, fmt::format("a <graph> inside {} is not supported",
                                          parent == "edge" ? "an edge" : "a node, such as a subgraph of Graphviz,"));
        } else if (element.type() == pugi::node_element) {
            complain(element, fmt::format("<{}> in <{}> is not supported", name, parent));
        }
    }

    void note_foreign(const Element& element) {
        graph_.foreign_offset = graph_.foreign_offset.value_or(xml::offset_of(element));
    }

    Element instance_graph() {
        Element instance;
        Element schema;
        for (const Element& element : xml::child(document_, "gxl").children()) {
            if (xml::name_of(element) != "graph") {
                refuse(element);
            } else if (is_schema(element)) {
                read_schema(schema = element);
            } else if (instance) {
                complain(element, "a second <graph> in one file is not supported");
            } else {
                instance = element;
            }
        }
        if (!instance) {
            throw InputError(graph_.place(), graph_.title + (schema ? ": the file holds a schema, and no graph of it"
                                                                    : ": not GXL: expected a <graph> inside <gxl>"));
        }
        return instance;
    }

    /// Types are the rules' to declare, so a schema only says which edges are undirected.
    void read_schema(const Element& schema) {
        for (const Element& node : schema.children()) {
            const Element directed = value_element(node.find_child_by_attribute("name", "isdirected"));
            if (trimmed(xml::text_of(directed)) == "false") {
                undirected_types_.insert(node.attribute("id").value());
            }
        }
    }

    void read_edge_mode(const Element& root) {
        const std::string_view mode = trimmed(root.attribute("edgemode").as_string("directed"));
        is_directed_ = !mode.ends_with("undirected");
        if (!xml::is_among(mode, {"directed", "undirected", "defaultdirected", "defaultundirected"})) {
            complain(root, fmt::format("the edgemode '{:.40}' is not directed, undirected, defaultdirected or "
                                       "defaultundirected",
                                       mode));
        }
    }

    /// Graphviz writes `node [shape=box]` as the graph's attribute `node:shape`, of the kind `node`.
    void read_graph_attribute(const Element& attr) {
        const std::string_view kind = attr.attribute("kind").value();
        if (kind != "node" && kind != "edge") {
            graph_.properties[attr.attribute("name").value()] = xml::text_of(value_element(attr));
            return;
        }
        Attributes& defaults = kind == "node" ? node_defaults_ : edge_defaults_;
        note_foreign(attr);
        if (read_attribute(attr, defaults) && defaults.back().name.starts_with(std::string(kind) + ':')) {
            defaults.back().name.erase(0, kind.size() + 1);
        }
    }

    bool read_attribute(const Element& attr, Attributes& attributes) {
        const std::string_view name = attr.attribute("name").value();
        try {
            if (name.empty()) {
                throw Malformed("it has no name");
            }
            attributes.push_back({std::string(name), value_of(attr), xml::offset_of(value_element(attr))});
            return true;
        } catch (const Malformed& error) {
            complain(attr, fmt::format("attribute '{:.40}': {}", name, error.what()));
            return false;
        }
    }

    /// Of a node or edge, from its `<attr>`s, its XML attributes that GXL gives no other meaning, and the defaults.
    Attributes attributes_of(const Element& element, const Attributes& defaults) {
        Attributes attributes;
        for (const Element& child : element.children()) {
            if (xml::name_of(child) == "type" && child == xml::child(element, "type")) {
                note_foreign(child);
                if (type_of(element).empty()) {
                    complain(child, "this <type> names no type; write <type xlink:href=\"#Name\"/>");
                }
            } else if (xml::name_of(child) != "attr") {
                refuse(child);
            } else if (!is_from_groove_ || child.attribute("name").value() != std::string_view("layout")) {
                read_attribute(child, attributes);
            }
        }
        for (const pugi::xml_attribute& attribute : element.attributes()) {
            const std::string_view name = attribute.name();
            if (!xml::is_among(name, {"id", "from", "to", "isdirected"}) && !name.starts_with("xmlns")) {
                const auto order =
                    name.ends_with("order") ? parse_number(attribute.value(), Sort::integer) : std::nullopt;
                attributes.push_back(
                    {std::string(name), order.value_or(std::string(attribute.value())), xml::offset_of(element)});
            }
        }
        for (const Attribute& fallback : defaults) {
            if (std::ranges::count(attributes, fallback.name, &Attribute::name) == 0) {
                attributes.push_back(fallback);
            }
        }
        return attributes;
    }

    /// Early versions of GROOVE wrote nothing by which to know their files, but they did write `layout`.
    void note_foreign_attributes(const Element& element, const Attributes& attributes) {
        if (std::ranges::any_of(attributes, [](const Attribute& attribute) { return attribute.name != "layout"; })) {
            note_foreign(element);
        }
    }

    void read_node(const Element& element) {
        const std::string_view id = element.attribute("id").value();
        const auto [entry, is_new] = nodes_.emplace(id, graph_.nodes.size());
        if (id.empty()) {
            complain(element, "this <node> has no id");
        } else if (!is_new) {
            complain(element, fmt::format("the id '{:.200}' is already used in line {}", id,
                                          graph_.place_at(graph_.nodes[entry->second].offset).line));
        }
        graph_.nodes.push_back({std::string(id), xml::offset_of(element), std::string(type_of(element))});
        note_foreign_attributes(element, node_attributes_.emplace_back(attributes_of(element, node_defaults_)));
    }

    std::uint32_t end_of(const Element& edge, const char* side) {
        const std::string_view id = edge.attribute(side).value();
        const auto found = nodes_.find(id);
        if (found == nodes_.end()) {
            complain(edge, fmt::format("the edge leads {} '{:.200}', which is not a node", side, id));
            return 0;
        }
        return found->second;
    }

    void read_edge(const Element& element) {
        Link& link = links_.emplace_back();
        link.edge = {end_of(element, "from"), end_of(element, "to"), std::string(type_of(element)),
                     xml::offset_of(element)};
        link.edge.is_literal = !link.edge.label.empty();
        link.is_directed = is_directed_ && !undirected_types_.contains(link.edge.label);
        if (const pugi::xml_attribute directed = element.attribute("isdirected")) {
            note_foreign(element);
            link.is_directed = directed.as_bool();
            if (!xml::is_among(directed.value(), {"true", "false"})) {
                complain(element, "isdirected must be true or false");
            }
        }
        link.attributes = attributes_of(element, edge_defaults_);
        const auto label = std::ranges::find_if(link.attributes, [](const Attribute& attribute) {
            return xml::is_among(attribute.name, {"label", "Label"});
        });
        if (link.edge.is_literal) {
            return;
        }
        if (label != link.attributes.end()) {
            link.edge.label = to_text(label->value);
            link.edge.offset = label->offset;
            link.attributes.erase(label);
        } else if (is_from_groove_) {
            complain(element, "the edge has no label");
        } else {
            note_foreign(element);
        }
        note_foreign_attributes(element, link.attributes);
        if (!link.is_directed) {
            note_foreign(element);
        }
    }

    void add_attributes(std::uint32_t node, Attributes& attributes) {
        for (auto& [name, value, offset] : attributes) {
            graph_.edges.push_back({node, node, std::move(name), offset, true, std::move(value)});
        }
    }

    /// A graph of the engine has no undirected or parallel edges, and no attributes on edges.
    void add_foreign_edges() {
        for (std::uint32_t node = 0; node < node_attributes_.size(); ++node) {
            add_attributes(node, node_attributes_[node]);
        }
        const auto ends_of = [](const Link& link) {
            const auto [low, high] = std::minmax(link.edge.source, link.edge.target);
            return link.is_directed ? std::tuple(link.edge.source, link.edge.target, std::string_view(link.edge.label))
                                    : std::tuple(low, high, std::string_view(link.edge.label));
        };
        std::map<std::tuple<std::uint32_t, std::uint32_t, std::string_view>, std::size_t> parallels;
        for (Link& link : links_) {
            GxlEdge& edge = link.edge;
            edge.is_literal |= !is_from_groove_ && (edge.source != edge.target || !is_groove_label(edge.label));
            if (edge.is_literal && edge.label.empty()) {
                edge.label = "edge";
            }
            parallels[ends_of(link)] += edge.is_literal ? 1 : 0;
        }
        for (Link& link : links_) {
            GxlEdge& edge = graph_.edges.emplace_back(link.edge);
            if (!link.is_directed && edge.source != edge.target) {
                std::swap(edge.source, edge.target);
                graph_.edges.push_back(link.edge);
            }
            if (!link.attributes.empty() || parallels[ends_of(link)] > 1) {
                add_edge_node(link);
            }
        }
    }

    void add_edge_node(Link& link) {
        const GxlEdge& edge = link.edge;
        const auto node = static_cast<std::uint32_t>(graph_.nodes.size());
        graph_.nodes.push_back({"", edge.offset, "Edge"});
        graph_.edges.push_back({node, edge.source, link.is_directed ? "source" : "ends", edge.offset, true});
        graph_.edges.push_back({node, edge.target, link.is_directed ? "target" : "ends", edge.offset, true});
        link.attributes.push_back({"edge", edge.label, edge.offset});
        add_attributes(node, link.attributes);
    }

    GxlGraph& graph_;
    pugi::xml_document document_;
    Diagnostics problems_{most_text_errors};
    bool is_from_groove_ = false;
    bool is_directed_ = true;
    std::set<std::string, std::less<>> undirected_types_;
    Attributes node_defaults_;
    Attributes edge_defaults_;
    std::unordered_map<std::string_view, std::uint32_t> nodes_;  ///< The ids lie in the document.
    std::vector<Attributes> node_attributes_;
    std::vector<Link> links_;
};

}  // namespace

Place GxlGraph::place_at(std::size_t wanted) const {
    auto& [known, place] = known_place;
    const std::size_t first = std::min(known, wanted);
    const std::string_view between = file.text().substr(first, std::max(known, wanted) - first);
    if (between.find('\n') == std::string_view::npos) {
        place.column += static_cast<int>(std::ranges::count_if(between, starts_character)) * (wanted < known ? -1 : 1);
    } else {
        place = file.place_at(wanted);
    }
    known = wanted;
    return place;
}

std::string_view GxlGraph::property(std::string_view key) const {
    const auto found = properties.find(key);
    return found == properties.end() ? std::string_view() : found->second;
}

void GxlGraph::report(Diagnostics& problems, std::string_view message) const {
    report_at(*this, offset, problems, fmt::format(": {}", message));
}

void GxlGraph::report(Diagnostics& problems, const GxlNode& node, std::string_view message) const {
    report_at(*this, node.offset, problems,
              node.id.empty() ? fmt::format(", the node for this edge and its attributes: {}", message)
                              : fmt::format(", node {}: {}", node.id, message));
}

void GxlGraph::report(Diagnostics& problems, const GxlEdge& edge, std::string_view message) const {
    report_at(*this, edge.offset, problems, fmt::format(", label '{:.200}': {}", edge.label, message));
}

GxlGraph parse_gxl(SourceFile file, std::string title) {
    GxlGraph graph{std::move(file), std::move(title)};
    GxlReader(graph).read();
    return graph;
}

GxlGraph parse_groove_gxl(SourceFile file, std::string title) {
    GxlGraph graph = parse_gxl(std::move(file), std::move(title));
    if (graph.foreign_offset) {
        throw InputError(graph.place_at(*graph.foreign_offset),
                         graph.title +
                             ": only a start graph may have <type>, undirected edges, edges without a label, "
                             "or attributes other than an edge's label");
    }
    return graph;
}

}  // namespace graft::groove
