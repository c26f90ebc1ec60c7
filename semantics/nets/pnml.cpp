#include "semantics/nets/pnml.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <initializer_list>
#include <map>

#include "base/xml.hpp"

namespace graft::nets {
namespace {

using Element = pugi::xml_node;
using Names = std::initializer_list<std::string_view>;

/// A generated net may repeat one mistake a million times.
constexpr std::size_t most_errors = 20;

bool is_among(std::string_view name, Names names) {
    return std::ranges::find(names, name) != names.end();
}

std::string label_text(const Element& label) {
    return boost::trim_copy(xml::text_of(xml::child(label, "text")));
}

std::string_view id_of(const Element& element) {
    return element.attribute("id").value();
}

Named named(const Element& element) {
    std::string name = label_text(xml::child(element, "name"));
    std::ranges::replace(name, '\n', ' ');
    return {std::string(id_of(element)), name == id_of(element) ? "" : name};
}

class PnmlReader {
public:
    explicit PnmlReader(const SourceFile& file) : file_(file), document_(xml::parse(file)) {
        problems_.add_source(file);
    }

    Net read(const std::string& id) {
        const Element net = chosen_net(id);
        problems_.throw_if_any();
        check_type(net);
        problems_.throw_if_any();
        for (pages_ = {net}; next_page_ < pages_.size(); ++next_page_) {
            read_page(pages_[next_page_]);
        }
        for (const Element& reference : references_) {
            resolve(reference);
        }
        problems_.throw_if_any();
        for (const Element& arc : arcs_) {
            read_arc(arc);
        }
        problems_.throw_if_any();
        return std::move(net_);
    }

private:
    /// A place, a transition, or a reference to one.
    struct Node {
        Element element;
        bool is_place = false;
        std::optional<std::size_t> index;  ///< In the net. Empty for a reference that has not been followed.
        bool is_visited = false;
    };

    void complain(const Element& element, std::string message) {
        problems_.error(file_.place_at(xml::offset_of(element)), std::move(message));
    }

    Element chosen_net(const std::string& id) {
        const Element root = document_.document_element();
        std::vector<Element> nets;
        std::vector<std::string> ids;
        for (const Element& element : root.children()) {
            if (xml::name_of(element) == "net") {
                ids.emplace_back(id_of(element));
                if (id.empty() || ids.back() == id) {
                    nets.push_back(element);
                }
            }
        }
        if (xml::name_of(root) != "pnml" || ids.empty()) {
            complain(root, "not PNML: expected a <net> inside <pnml>");
        } else if (nets.size() != 1) {
            complain(root, fmt::format("{}; --start picks one of: {}",
                                       nets.empty() ? "there is no net '" + id + "'" : "there are several nets",
                                       fmt::join(ids, ", ")));
        }
        return nets.empty() ? root : nets.front();
    }

    void check_type(const Element& net) {
        const std::string_view type = net.attribute("type").value();
        const std::string_view name = type.substr(type.rfind('/') + 1);
        // The last two are what WoPeD and the process mining tools call the same nets.
        if (is_among(name, {"ptnet", "ptNetb", "pnmlcoremodel"})) {
            return;
        }
        if (is_among(name, {"symmetricnet", "highlevelnet", "pt-hlpng"})) {
            complain(net, fmt::format("coloured nets (type {}) are not supported; unfold the net to type ptnet", name));
        } else {
            complain(net, fmt::format("{}; graft reads place/transition nets, of type "
                                      "http://www.pnml.org/version-2009/grammar/ptnet",
                                      type.empty() ? "the net has no type"
                                                   : fmt::format("nets of type '{}' are not supported", type)));
        }
    }

    void refuse_child(const Element& child) {
        const std::string_view name = xml::name_of(child);
        if (child.type() == pugi::node_element && !is_among(name, {"name", "graphics", "toolspecific"})) {
            const bool is_coloured = name.starts_with("hl") || is_among(name, {"declaration", "condition"});
            complain(child, fmt::format("<{}> in <{}> is not supported: it is {}", name, xml::name_of(child.parent()),
                                        is_coloured ? "part of a coloured net" : "no part of a place/transition net"));
        }
    }

    /// Other tools put capacities, delays and priorities here, and to skip those would give another net's answers.
    void allow_only(const Element& element, Names attributes, Names children) {
        for (const pugi::xml_attribute& attribute : element.attributes()) {
            const std::string_view name = attribute.name();
            if (!is_among(name, attributes) && !is_among(name, {"id", "name", "xmlns"}) &&
                name.find(':') == std::string_view::npos) {
                complain(element,
                         fmt::format("the attribute '{}' of <{}> is not supported", name, xml::name_of(element)));
            }
        }
        for (const Element& child : element.children()) {
            if (!is_among(xml::name_of(child), children)) {
                refuse_child(child);
            } else if (child != xml::child(element, xml::name_of(child))) {
                complain(child, fmt::format("this <{}> has a second <{}>", xml::name_of(element), xml::name_of(child)));
            }
        }
    }

    std::int64_t count_in(const Element& label, std::int64_t least, std::int64_t most) {
        if (label.empty()) {
            return least;
        }
        if (xml::child(label, "text").empty()) {
            // A label may be there for its position alone.
            allow_only(label, {}, {});
            if (!boost::trim_copy(xml::text_of(label)).empty()) {
                complain(label, fmt::format("the number in <{}> must stand in a <text>", xml::name_of(label)));
            }
            return least;
        }
        allow_only(label, {}, {"text"});
        const std::optional<std::int64_t> count = parse_count(label_text(label), least, most);
        if (!count) {
            complain(label, fmt::format("<{}> must be a whole number from {} to {}, not '{:.40}'", xml::name_of(label),
                                        least, most, label_text(label)));
        }
        return count.value_or(least);
    }

    void declare(const Element& element, bool is_place, std::optional<std::size_t> index) {
        const std::string_view id = id_of(element);
        if (id.empty()) {
            complain(element, fmt::format("this <{}> has no id", xml::name_of(element)));
        } else if (const auto [entry, is_new] = nodes_.emplace(id, Node{element, is_place, index}); !is_new) {
            complain(element, fmt::format("the id '{}' is already used in line {}", id,
                                          file_.place_at(xml::offset_of(entry->second.element)).line));
        }
    }

    void read_page(Element page) {
        for (const Element& element : page.children()) {
            const std::string_view kind = xml::name_of(element);
            if (kind == "page") {
                pages_.push_back(element);
            } else if (kind == "place") {
                allow_only(element, {}, {"initialMarking"});
                declare(element, true, net_.places.size());
                net_.places.push_back(
                    {named(element), count_in(xml::child(element, "initialMarking"), 0, most_initial_tokens)});
            } else if (kind == "transition") {
                allow_only(element, {}, {});
                declare(element, false, net_.transitions.size());
                net_.transitions.push_back({named(element)});
            } else if (kind == "referencePlace" || kind == "referenceTransition") {
                allow_only(element, {"ref"}, {});
                declare(element, kind == "referencePlace", {});
                references_.push_back(element);
            } else if (kind == "arc") {
                arcs_.push_back(element);
            } else if (kind != "finalmarkings") {  // Those say nothing about firing.
                refuse_child(element);
            }
        }
    }

    /// Null after a complaint.
    Node* node_named_by(const Element& element, const char* attribute) {
        const std::string_view id = element.attribute(attribute).value();
        if (const auto found = nodes_.find(id); found != nodes_.end()) {
            return &found->second;
        }
        std::vector<std::string> ids;
        ids.reserve(nodes_.size());
        for (const auto& [known, node] : nodes_) {
            ids.emplace_back(known);
        }
        complain(element, id.empty() ? fmt::format("this <{}> has no {}", xml::name_of(element), attribute)
                                     : fmt::format("the {} '{}' is no place or transition{}", attribute, id,
                                                   did_you_mean(id, ids)));
        return nullptr;
    }

    void resolve(const Element& reference) {
        const auto start = nodes_.find(id_of(reference));
        std::vector<Node*> chain;
        Node* node = start == nodes_.end() ? nullptr : &start->second;
        while (node != nullptr && !node->index && !node->is_visited) {
            node->is_visited = true;
            chain.push_back(node);
            node = node_named_by(node->element, "ref");
            if (node != nullptr && node->is_place != chain.back()->is_place) {
                complain(chain.back()->element,
                         fmt::format("this <{}> refers to a <{}>", xml::name_of(chain.back()->element),
                                     xml::name_of(node->element)));
            }
        }
        if (node != nullptr && std::ranges::find(chain, node) != chain.end()) {
            complain(node->element, fmt::format("the references from '{}' lead in a circle", id_of(node->element)));
        }
        for (Node* link : chain) {
            link->index = node == nullptr ? 0 : node->index.value_or(0);
        }
    }

    /// Tools have several ways to say of which kind an arc is.
    void check_kind(const Element& arc) {
        std::vector<std::string> kinds{arc.attribute("type").value()};
        for (const Element& label : {xml::child(arc, "type"), xml::child(arc, "arctype")}) {
            allow_only(label, {"value"}, {"text"});
            kinds.insert(kinds.end(),
                         {label.attribute("value").value(), label_text(label), boost::trim_copy(xml::text_of(label))});
        }
        for (const std::string& kind : kinds) {
            if (!kind.empty() && kind != "normal") {
                complain(arc, fmt::format("{:.40} arcs are not supported", kind));
            }
        }
    }

    void read_arc(const Element& element) {
        allow_only(element, {"source", "target", "type"}, {"inscription", "type", "arctype"});
        check_kind(element);
        const std::int64_t weight = count_in(xml::child(element, "inscription"), 1, heaviest_arc);
        const Node* source = node_named_by(element, "source");
        const Node* target = node_named_by(element, "target");
        if (source == nullptr || target == nullptr) {
            return;
        }
        if (source->is_place == target->is_place) {
            complain(element, fmt::format("this arc joins two {}", source->is_place ? "places" : "transitions"));
            return;
        }
        const std::size_t place = (source->is_place ? source : target)->index.value();
        const std::size_t transition = (source->is_place ? target : source)->index.value();
        std::vector<Arc>& arcs = net_.transitions[transition].arcs;
        const auto [entry, is_new] = arc_between_.emplace(std::pair(transition, place), arcs.size());
        if (is_new) {
            arcs.push_back({place});
        }
        std::int64_t& total = source->is_place ? arcs[entry->second].takes : arcs[entry->second].gives;
        total += weight;
        if (total > heaviest_arc) {
            complain(element, fmt::format("the arcs between these nodes weigh more than {} together", heaviest_arc));
        }
    }

    const SourceFile& file_;
    Diagnostics problems_{most_errors};
    pugi::xml_document document_;
    std::vector<Element> pages_;
    std::size_t next_page_ = 0;
    std::vector<Element> references_;
    std::vector<Element> arcs_;
    std::unordered_map<std::string_view, Node> nodes_;  ///< The ids lie in the document.
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> arc_between_;
    Net net_;
};

}  // namespace

Net read_pnml(const SourceFile& file, const std::string& id) {
    return PnmlReader(file).read(id);
}

std::optional<std::int64_t> parse_count(std::string_view text, std::int64_t least, std::int64_t most) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    std::int64_t count = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
    const bool fits = error == std::errc() && end == text.data() + text.size() && count >= least && count <= most;
    return fits ? std::optional(count) : std::nullopt;
}

}  // namespace graft::nets
