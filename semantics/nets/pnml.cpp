#include <fmt/format.h>

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <charconv>
#include <map>

#include "semantics/nets/net.hpp"
#include "semantics/nets/pnml_fields.hpp"

namespace graft::nets {
namespace {

using Element = pugi::xml_node;
using Field = PnmlFields::Field;
using xml::is_among;

std::string_view id_of(const Element& element) {
    return element.attribute("id").value();
}

Named named(const Element& element, PnmlFields& fields) {
    std::string name = fields.take("name").text;
    std::ranges::replace(name, '\n', ' ');
    return {std::string(id_of(element)), name == id_of(element) ? "" : name};
}

/// ProM and pm4py mark a silent transition in a note, in one way for plain nets and in another for stochastic ones.
bool has_silent_note(const Element& transition) {
    return std::ranges::any_of(transition.children(), [](const Element& note) {
        return std::string_view(note.attribute("activity").value()).find("$invisible$") != std::string_view::npos ||
               note.find_child_by_attribute("key", "invisible").text().as_bool();
    });
}

class PnmlReader {
public:
    explicit PnmlReader(const SourceFile& file) : problems_(file), document_(xml::parse(file)) {}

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
        add_read_arcs();
        for (const Element& marking : final_markings_) {
            read_final_marking(marking);
        }
        if (!final_tokens_.empty() && net_.final_markings.empty()) {
            net_.final_markings.push_back(final_tokens_);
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

    Element chosen_net(const std::string& id) {
        const Element root = document_.document_element();
        std::vector<Element> nets;
        std::vector<std::string> ids;
        for (const Element& element : root.children()) {
            if (xml::name_of(element) == "net") {
                ids.emplace_back(id_of(element));
                if (id.empty() ? element.attribute("active").as_bool(true) : ids.back() == id) {
                    nets.push_back(element);
                }
            }
        }
        if (xml::name_of(root) != "pnml" || ids.empty()) {
            problems_.add(root, "not PNML: expected a <net> inside <pnml>");
        } else if (const Element shared =
                       root.find_child([](const Element& child) { return xml::name_of(child).starts_with("shared-"); });
                   !shared.empty() && ids.size() > 1) {
            problems_.add(shared,
                          "components that share places or transitions are not supported; export them as one PNML net");
        } else if (nets.size() != 1) {
            problems_.add(root, fmt::format("{}; --start picks one of: {}",
                                            !nets.empty() ? "there are several nets"
                                            : id.empty()  ? "no net is active"
                                                          : "there is no net '" + id + "'",
                                            fmt::join(ids, ", ")));
        }
        return nets.empty() ? root : nets.front();
    }

    void check_type(const Element& net) {
        const std::string_view type = net.attribute("type").value();
        const std::string_view name = type.substr(type.rfind('/') + 1);
        // The others are what WoPeD, the process mining tools, and PIPE and TAPAAL call the same nets.
        if (is_among(name, {"ptnet", "ptNetb", "pnmlcoremodel"}) || type == "P/T net") {
            return;
        }
        if (is_among(name, {"symmetricnet", "highlevelnet", "pt-hlpng"})) {
            problems_.add(net,
                          fmt::format("coloured nets (type {}) are not supported; unfold the net to type ptnet", name));
        } else {
            problems_.add(net, fmt::format("{}; graft reads place/transition nets, of type "
                                           "http://www.pnml.org/version-2009/grammar/ptnet",
                                           type.empty() ? "the net has no type"
                                                        : fmt::format("nets of type '{}' are not supported", type)));
        }
    }

    /// PIPE writes a count for each class of tokens, as in `Default,2,Red,0`. A net that uses one class is not
    /// coloured.
    std::string without_token_class(const Field& field) {
        std::vector<std::string> parts;
        boost::split(parts, field.text, boost::is_any_of(","));
        if (parts.size() % 2 != 0 || parse_count(parts.front(), INT64_MIN, INT64_MAX)) {
            return field.text;
        }
        std::string count = "0";
        for (std::size_t index = 0; index < parts.size(); index += 2) {
            if (boost::trim_copy(parts[index + 1]) == "0") {
                continue;
            }
            count = boost::trim_copy(parts[index + 1]);
            if (token_class_.value_or(parts[index]) != parts[index]) {
                problems_.add(field.element, fmt::format("coloured nets are not supported, and this one has the tokens "
                                                         "'{:.40}' and '{:.40}'",
                                                         *token_class_, parts[index]));
            }
            token_class_ = token_class_.value_or(parts[index]);
        }
        return count;
    }

    /// `least` if the field has no text.
    std::int64_t count_in(const Field& field, std::int64_t least, std::int64_t most) {
        std::optional<std::int64_t> count = field.text.empty() ? least : parse_count(field.text, least, most);
        if (!count) {
            // TAPAAL has named constants.
            const Element constant =
                document_.document_element().find_child_by_attribute("constant", "name", field.text.c_str());
            count = parse_count(constant.empty() ? without_token_class(field) : constant.attribute("value").value(),
                                least, most);
        }
        if (!count) {
            problems_.add(field.element, fmt::format("<{}> must be a whole number from {} to {}, not '{:.40}'",
                                                     field.name, least, most, field.text));
        }
        return count.value_or(least);
    }

    void declare(const Element& element, bool is_place, std::optional<std::size_t> index) {
        const std::string_view id = id_of(element);
        if (id.empty()) {
            problems_.add(element, fmt::format("this <{}> has no id", xml::name_of(element)));
        } else if (const auto [entry, is_new] = nodes_.emplace(id, Node{element, is_place, index}); !is_new) {
            problems_.add(element, fmt::format("the id '{}' is already used in line {}", id,
                                               problems_.place_of(entry->second.element).line));
        }
    }

    void read_page(Element page) {
        for (const Element& element : page.children()) {
            const std::string_view kind = xml::name_of(element);
            if (kind == "page") {
                pages_.push_back(element);
            } else if (kind == "place") {
                read_place(element);
            } else if (kind == "transition") {
                read_transition(element);
            } else if (kind == "referencePlace" || kind == "referenceTransition") {
                PnmlFields(element, problems_).refuse_rest({"ref"});
                declare(element, kind == "referencePlace", {});
                references_.push_back(element);
            } else if (is_among(kind, {"arc", "inputArc", "outputArc", "inhibitorArc", "transportArc"})) {
                arcs_.push_back(element);
            } else if (kind == "finalmarkings") {
                final_markings_.insert(final_markings_.end(), element.begin(), element.end());
            } else if (kind == "net") {
                problems_.add(element, "a <net> inside a page, such as a subprocess of WoPeD, is not supported");
            } else if (const bool is_note = is_among(kind, {"token", "tokenclass", "labels", "definition",
                                                            "rateParameter", "stategroup", "queries"});
                       !is_note && !(kind == "variables" && xml::child(element, "variable").empty())) {
                problems_.refuse_child(element);
            }
        }
    }

    void read_place(const Element& element) {
        declare(element, true, net_.places.size());
        PnmlFields fields(element, problems_);
        NetPlace place{named(element, fields), count_in(fields.take("initialMarking"), 0, most_initial_tokens)};
        if (const std::int64_t capacity = count_in(fields.take("capacity"), 0, most_initial_tokens); capacity != 0) {
            place.capacity = capacity;
            if (place.tokens > capacity) {
                problems_.add(element,
                              fmt::format("this place has {} tokens, and the capacity {}", place.tokens, capacity));
            }
        }
        if (const std::int64_t tokens = count_in(fields.take("finalMarking"), 0, most_initial_tokens); tokens != 0) {
            final_tokens_[net_.places.size()] = tokens;
        }
        fields.require("invariant", {"< inf", "<inf"}, "timed nets");
        fields.require("tagged", {"false"}, "tagged tokens");
        fields.refuse_rest();
        net_.places.push_back(std::move(place));
    }

    void read_transition(const Element& element) {
        declare(element, false, net_.transitions.size());
        PnmlFields fields(element, problems_);
        NetTransition transition{named(element, fields)};
        transition.is_silent = fields.take("invisible").text == "true" || has_silent_note(element);
        // In PIPE's stochastic nets, the delay of a timed transition can be any, but immediate ones always come first.
        if (const Field timed = fields.take("timed"); timed.text.empty()) {
            fields.require("priority", {"0"}, "priorities other than PIPE's");
        } else {
            const Field priority = fields.take("priority");
            transition.priority = timed.text == "true"    ? -1
                                  : priority.text.empty() ? 1
                                                          : count_in(priority, 0, INT32_MAX);
        }
        fields.require("guard", {"true"}, "guards");
        // These say when, how likely or by whom a transition is fired. With no bounds on time, it still can be.
        fields.refuse_rest(
            {"rate", "infiniteServer", "urgent", "player", "distribution", "value", "weight", "firingMode"});
        net_.transitions.push_back(std::move(transition));
    }

    void read_final_marking(const Element& element) {
        if (xml::name_of(element) != "marking") {
            problems_.refuse_child(element);
            return;
        }
        Marking& marking = net_.final_markings.emplace_back();
        for (const Element& share : element.children()) {
            if (xml::name_of(share) != "place") {
                problems_.refuse_child(share);
                continue;
            }
            const Node* place = node_named_by(share, "idref");
            const std::string text = boost::trim_copy(xml::text_of(xml::child(share, "text")));
            const std::int64_t tokens = count_in({"place", text, share}, 0, most_initial_tokens);
            if (place != nullptr && (!place->is_place || text.empty())) {
                problems_.add(share, "a final marking needs a place's id in idref, and its tokens in a <text>");
            } else if (place != nullptr && tokens != 0) {
                marking[place->index.value()] = tokens;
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
        problems_.add(element, id.empty() ? fmt::format("this <{}> has no {}", xml::name_of(element), attribute)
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
                problems_.add(chain.back()->element,
                              fmt::format("this <{}> refers to a <{}>", xml::name_of(chain.back()->element),
                                          xml::name_of(node->element)));
            }
        }
        if (node != nullptr && std::ranges::find(chain, node) != chain.end()) {
            problems_.add(node->element,
                          fmt::format("the references from '{}' lead in a circle", id_of(node->element)));
        }
        for (Node* link : chain) {
            link->index = node == nullptr ? 0 : node->index.value_or(0);
        }
    }

    enum class ArcKind : std::uint8_t { normal, inhibitor, reset, read };

    /// Tools have several ways to say of which kind an arc is.
    ArcKind kind_of(const Element& arc, PnmlFields& fields) {
        ArcKind kind = xml::name_of(arc) == "inhibitorArc" ? ArcKind::inhibitor : ArcKind::normal;
        for (const Field& field : {fields.take("type"), fields.take("arctype")}) {
            if (is_among(field.text, {"inhibitor", "inhibition", "tapnInhibitor"})) {
                kind = ArcKind::inhibitor;
            } else if (is_among(field.text, {"reset", "read", "test"})) {
                kind = field.text == "reset" ? ArcKind::reset : ArcKind::read;
            } else if (!is_among(field.text, {"", "normal", "timed", "transport"})) {
                problems_.add(field.element, fmt::format("{:.40} arcs are not supported", field.text));
            }
        }
        return kind;
    }

    /// TAPAAL has an interval of ages where others have the weight.
    std::int64_t weight_of(PnmlFields& fields) {
        Field inscription = fields.take("inscription");
        if (inscription.text.starts_with('[') || inscription.text.starts_with('(')) {
            if (!inscription.text.starts_with("[0,inf)")) {
                problems_.add(inscription.element,
                              fmt::format("timed nets are not supported, and this arc has the interval {:.40}",
                                          inscription.text));
            }
            inscription.text.clear();
        }
        const Field weight = fields.take("weight");
        const std::int64_t inscribed = count_in(inscription, 1, heaviest_arc);
        const std::int64_t result = weight.text.empty() ? inscribed : count_in(weight, 1, heaviest_arc);
        if (inscribed != 1 && inscribed != result) {
            problems_.add(weight.element, "this arc's weight differs from its inscription");
        }
        return result;
    }

    void read_arc(const Element& element) {
        PnmlFields fields(element, problems_);
        const ArcKind kind = kind_of(element, fields);
        const std::int64_t weight = weight_of(fields);
        fields.require("tagged", {"false"}, "tagged tokens");
        fields.refuse_rest({"transition", "transportID"});
        const Node* source = node_named_by(element, "source");
        const Node* target = node_named_by(element, "target");
        if (xml::name_of(element) == "transportArc") {
            const Node* transition = node_named_by(element, "transition");
            add_arc(element, source, transition, kind, weight);
            source = transition;
        }
        add_arc(element, source, target, kind, weight);
    }

    void add_arc(const Element& element, const Node* source, const Node* target, ArcKind kind, std::int64_t weight) {
        if (source == nullptr || target == nullptr) {
            return;
        }
        if (source->is_place == target->is_place) {
            problems_.add(element, fmt::format("this arc joins two {}", source->is_place ? "places" : "transitions"));
            return;
        }
        const std::size_t place = (source->is_place ? source : target)->index.value();
        const std::size_t transition = (source->is_place ? target : source)->index.value();
        std::vector<Arc>& arcs = net_.transitions[transition].arcs;
        const auto [entry, is_new] = arc_between_.emplace(std::pair(transition, place), arcs.size());
        Arc& arc = is_new ? arcs.emplace_back(Arc{place}) : arcs[entry->second];
        if (kind == ArcKind::reset) {
            arc.resets = true;
        } else if (kind == ArcKind::read) {
            std::int64_t& reads = reads_[{transition, entry->second}];
            reads = std::max(reads, weight);
        } else if (kind == ArcKind::inhibitor) {
            arc.inhibits_at = std::min(weight, arc.inhibits_at.value_or(weight));
            if (!source->is_place) {
                problems_.add(element, "an inhibitor arc must lead from a place to a transition");
            }
        } else if (((source->is_place ? arc.takes : arc.gives) += weight) > heaviest_arc) {
            problems_.add(element,
                          fmt::format("the arcs between these nodes weigh more than {} together", heaviest_arc));
        }
    }

    /// To read tokens is to take them and to give them back, as far as no other arc takes them.
    void add_read_arcs() {
        for (const auto& [position, weight] : reads_) {
            Arc& arc = net_.transitions[position.first].arcs[position.second];
            const std::int64_t more = std::max<std::int64_t>(weight - arc.takes, 0);
            arc.takes += more;
            arc.gives += arc.resets ? 0 : more;
        }
    }

    PnmlProblems problems_;
    pugi::xml_document document_;
    std::vector<Element> pages_;
    std::size_t next_page_ = 0;
    std::vector<Element> references_;
    std::vector<Element> arcs_;
    std::vector<Element> final_markings_;
    Marking final_tokens_;  ///< Where each place has its own `<finalMarking>`.
    std::optional<std::string> token_class_;
    std::map<std::pair<std::size_t, std::size_t>, std::int64_t> reads_;  ///< By transition and position among its arcs.
    std::unordered_map<std::string_view, Node> nodes_;                   ///< The ids lie in the document.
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
