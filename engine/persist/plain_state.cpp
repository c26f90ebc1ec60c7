#include "engine/persist/plain_state.hpp"

#include <algorithm>
#include <cassert>
#include <map>

#include "engine/canon/labeller.hpp"
#include "engine/search/records.hpp"

namespace graft::engine {
namespace {

constexpr unsigned uses_of_loaded_start = 1024;

void require_fit(bool fits) {
    if (!fits) {
        refuse_saved_search();
    }
}

void append_difference(const PlainState& left, const PlainState& right, PlainState& result) {
    std::set_symmetric_difference(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(result));
}

/// Of the nodes that a state removes (or else adds), those of types that no rule creates or deletes. They come in the
/// canonical order of the edges that no rule changes.
std::vector<NodeId> lasting_nodes_in_order(const Program& program, const PlainState& state, bool is_removed,
                                           const ValueTable& values) {
    const Footprint& footprint = program.footprint;
    const TypeSet mobile = footprint.created_types | footprint.removed_types;
    std::map<NodeId, TypeId> types;
    std::map<NodeId, Vertex> vertices;
    std::vector<NodeId> nodes;
    for (const Fact& fact : state) {
        if (fact.is_type() && fact.is_removed == is_removed) {
            types[fact.node] = static_cast<TypeId>(fact.target);
            if (!mobile.test(fact.target)) {
                vertices[fact.node] = static_cast<Vertex>(nodes.size());
                nodes.push_back(fact.node);
            }
        }
    }
    const auto type_of = [&](NodeId node) { return types.contains(node) ? types[node] : program.start.types.at(node); };
    Watchdog unlimited({});
    Labeller labeller(program.vocabulary.label_count(), true, unlimited);
    labeller.reset(nodes.size());
    for (const Fact& fact : state) {
        if (fact.is_removed != is_removed || fact.node == Fact::control || mobile.test(type_of(fact.node)) ||
            (fact.leads_to_node() && mobile.test(type_of(node_of(fact.target)))) ||
            (!fact.is_type() && footprint.labels[fact.label].changed_on.test(type_of(fact.node)))) {
            continue;
        }
        const auto source = vertices.find(fact.node);
        const auto target = fact.leads_to_node() ? vertices.find(node_of(fact.target)) : vertices.end();
        if (source != vertices.end() && target != vertices.end() && source != target) {
            labeller.add_edge(source->second, fact.label, target->second);
        } else if (source != vertices.end()) {
            const Word end = source == target ? nothing : values.content(fact.target);
            labeller.add_colour(source->second, scatter(scatter(fact.label) + end));
        } else if (target != vertices.end()) {
            labeller.add_colour(target->second, scatter(scatter(~Word{fact.label}) + fact.node));
        }
    }
    std::vector<NodeId> ordered;
    for (const Vertex vertex : labeller.label(false)) {
        ordered.push_back(nodes[vertex]);
    }
    return ordered;
}

using NodeNames = std::map<NodeId, NodeId>;

/// Which start node each added node of a lasting type is. Any isomorphism of the unchanging part will do.
NodeNames names_by_structure(const Program& program, const PlainState& state, const ValueTable& values) {
    const std::vector<NodeId> old_nodes = lasting_nodes_in_order(program, state, true, values);
    const std::vector<NodeId> new_nodes = lasting_nodes_in_order(program, state, false, values);
    require_fit(old_nodes.size() == new_nodes.size());
    NodeNames names;
    for (std::size_t place = 0; place < old_nodes.size(); ++place) {
        names[new_nodes[place]] = old_nodes[place];
    }
    return names;
}

/// The same for the start nodes that `is_unique` accepts. Their types, and the flags and attributes that no rule
/// changes, tell them from all other nodes.
NodeNames names_by_attributes(const Program& program, const PlainState& state, const auto& is_unique) {
    std::map<std::vector<Word>, NodeId> removed;
    NodeNames names;
    for (const Fact& type : state) {
        if (!type.is_type() || (type.is_removed && !is_unique(type.node))) {
            continue;
        }
        std::vector<Word> traits{type.target};
        for (auto fact = std::lower_bound(state.begin(), state.end(), Fact{type.node}); !fact->is_type(); ++fact) {
            if (!fact->leads_to_node() && !program.footprint.labels[fact->label].changed_on.test(type.target)) {
                traits.push_back(edge_word(fact->label, fact->target));
            }
        }
        if (type.is_removed) {  // These come first.
            removed[traits] = type.node;
        } else if (removed.contains(traits)) {
            names[type.node] = removed[traits];
        }
    }
    return names;
}

PlainState renamed(const PlainState& state, const NodeNames& names) {
    const auto named = [&](NodeId node) { return names.contains(node) ? names.at(node) : node; };
    PlainState removed;
    PlainState added;
    for (const Fact& fact : state) {
        const Word target = fact.leads_to_node() ? named(node_of(fact.target)) : fact.target;
        (fact.is_removed ? removed : added).push_back({named(fact.node), fact.label, target, fact.is_removed});
    }
    assert(std::is_sorted(removed.begin(), removed.end()));
    std::sort(added.begin(), added.end());
    PlainState result;
    append_difference(removed, added, result);
    return result;
}

}  // namespace

void find_difference(const PlainState& left, const PlainState& right, PlainState& result) {
    result.clear();
    append_difference(left, right, result);
}

StateTranslator::StateTranslator(const Program& program)
    : program_(program),
      stepper_(program, Watchdog({}), nullptr),
      graph_(stepper_.workspace().graph),
      values_(&program.constants),
      start_size_(static_cast<NodeId>(program.start.types.size())),
      nodes_(start_size_) {
    for (NodeId node = 0; node < start_size_; ++node) {
        nodes_[static_cast<NodeId>(program.layout.start_index[node])] = node;
    }
    stepper_.load_start();
    for (const NodeId node : program.layout.changing_nodes) {
        start_.nodes.push_back({graph_.bits(node), {graph_.out(node).begin(), graph_.out(node).end()}});
        list_edges(node, true, start_.nodes.back().facts);
    }
    for (CellId cell = 0; cell < program.layout.cells.all().size(); ++cell) {
        start_.cells.push_back(graph_.cell(cell));
    }
    list_mobile_nodes(true, start_.mobile_facts);
}

const PlainState& StateTranslator::changes_to(std::string_view key, bool is_first) {
    const Layout& layout = program_.layout;
    uses_of_start_left_ = 0;
    stepper_.load_canonically(key);
    difference_.clear();
    facts_.clear();
    if (is_first) {
        last_ = start_;
    }
    for (std::size_t place = 0; place < last_.nodes.size(); ++place) {
        const NodeId node = layout.changing_nodes[place];
        if (NodeImage& image = last_.nodes[place]; !is_unchanged(node, image)) {
            image.bits = graph_.bits(node);
            image.edges.assign(graph_.out(node).begin(), graph_.out(node).end());
            for (CellId cell = layout.cells.first_of(node); cell != layout.cells.first_of(node + 1); ++cell) {
                last_.cells[cell] = graph_.cell(cell);
            }
            list_edges(node, false, facts_);
            note_changes(image.facts, start_.nodes[place].facts);
        }
    }
    const auto of_permanent_nodes = std::ssize(difference_);
    list_mobile_nodes(false, facts_);
    note_changes(last_.mobile_facts, start_.mobile_facts);
    std::inplace_merge(difference_.begin(), difference_.begin() + of_permanent_nodes, difference_.end());
    list_control(facts_);
    note_changes(last_.control_facts, {});
    assert(std::is_sorted(difference_.begin(), difference_.end()));
    return difference_;
}

void StateTranslator::note_changes(PlainState& before, const PlainState& at_start) {
    const std::size_t first = difference_.size();
    append_difference(before, facts_, difference_);
    for (Fact& fact : std::span(difference_).subspan(first)) {
        fact.is_removed = std::binary_search(at_start.begin(), at_start.end(), fact);
    }
    before.swap(facts_);
    facts_.clear();
}

inline bool StateTranslator::is_unchanged(NodeId node, const NodeImage& before) const {
    const Layout& layout = program_.layout;
    for (CellId cell = layout.cells.first_of(node); cell != layout.cells.first_of(node + 1); ++cell) {
        if (graph_.cell(cell) != last_.cells[cell]) {
            return false;
        }
    }
    // The number of a node that is not fixed, or of a value that is no constant, means another one in each state.
    const auto is_same = [&](Word edge, Word other) {
        const Word end = end_of(edge);
        return edge == other && (is_node(end) ? end < layout.fixed : !graph_.values().is_local(end));
    };
    return graph_.bits(node) == before.bits && std::ranges::equal(graph_.out(node), before.edges, is_same);
}

NodeId StateTranslator::index_of(NodeId node, bool is_start) const {
    const NodeId fixed = program_.layout.fixed;
    return is_start || node < fixed ? static_cast<NodeId>(program_.layout.start_index[node])
                                    : start_size_ + node - fixed;
}

Word StateTranslator::plain_word(Word word, bool is_start) {
    if (is_node(word)) {
        return index_of(node_of(word), is_start);
    }
    return graph_.values().is_local(word) ? values_.intern(graph_.values().value(word)) : word;
}

void StateTranslator::list_edges(NodeId node, bool is_start, PlainState& facts) {
    const Layout& layout = program_.layout;
    const auto first = std::ssize(facts);
    graph_.any_edge(node, false, [&](Word edge) {
        if (label_of(edge) == Vocabulary::identity_label) {
            const auto start_node = static_cast<NodeId>(layout.permanent + integer_of(end_of(edge)));
            assert(start_node < start_size_);  // A search that numbers created nodes is not saved.
            facts.push_back(
                {index_of(node, is_start), label_of(edge), integer_word(index_of(start_node, true)), is_start});
        } else if (node >= layout.permanent || !layout.is_static(node, label_of(edge))) {
            facts.push_back({index_of(node, is_start), label_of(edge), plain_word(end_of(edge), is_start), is_start});
        }
        return false;
    });
    std::sort(facts.begin() + first, facts.end());
}

void StateTranslator::list_mobile_nodes(bool is_start, PlainState& facts) {
    graph_.for_each_mobile_node([&](NodeId node) {
        list_edges(node, is_start, facts);
        facts.push_back({index_of(node, is_start), Fact::type_label, graph_.type(node), is_start});
    });
    if (!std::is_sorted(facts.begin(), facts.end())) {
        std::sort(facts.begin(), facts.end());
    }
}

void StateTranslator::list_control(PlainState& facts) {
    const std::span<const Word> stack = stepper_.control().stack();
    facts.push_back({Fact::control, 0, integer_word(stepper_.control().summary().position)});
    LabelId entry = 0;
    for (const Word word : stack) {
        for (std::uint32_t left = is_call(word) ? calls_in(word) : 1; left != 0; --left) {
            ++entry;
            if (word != nothing) {
                facts.push_back(
                    {Fact::control, entry, is_call(word) ? site_word(site_in(word)) : plain_word(word, false)});
            }
        }
    }
}

std::string_view StateTranslator::key(const PlainState& given) {
    // The state's writer may have had fewer fixed nodes. It then removed them, and added them again without their
    // names.
    const Layout& layout = program_.layout;
    const auto removes_node_below = [&](const PlainState& state, NodeId bound) {
        return std::ranges::any_of(
            state, [&](const Fact& fact) { return fact.is_type() && fact.is_removed && node_at(fact.node) < bound; });
    };
    const bool needs_names = removes_node_below(given, layout.fixed);
    if (needs_names) {
        facts_ = removes_node_below(given, layout.permanent)
                     ? renamed(given, names_by_structure(program_, given, values_))
                     : given;
        require_fit(!removes_node_below(facts_, layout.permanent));
        const auto is_fixed = [&](NodeId index) { return node_at(index) < layout.fixed; };
        facts_ = renamed(facts_, names_by_attributes(program_, facts_, is_fixed));
    }
    const PlainState& state = needs_names ? facts_ : given;

    if (uses_of_start_left_ == 0) {
        stepper_.load_start();
        uses_of_start_left_ = uses_of_loaded_start;
    }
    --uses_of_start_left_;
    graph_.undo(0);
    nodes_.resize(start_size_);
    const std::span<const Fact> graph_facts(state.begin(),
                                            std::lower_bound(state.begin(), state.end(), Fact{Fact::control}));
    for (const Fact& fact : graph_facts) {
        if (fact.is_removed && !fact.is_type()) {
            graph_.remove_edge(node_at(fact.node), edge_in_graph(fact));
        }
    }
    add_nodes(state);
    for (const Fact& fact : graph_facts) {
        if (!fact.is_removed && !fact.is_type()) {
            graph_.add_edge(node_at(fact.node), edge_in_graph(fact));
        }
    }
    set_control(std::span(state).subspan(graph_facts.size()));
    return stepper_.workspace().key(stepper_.control());
}

void StateTranslator::add_nodes(const PlainState& state) {
    for (const Fact& fact : state) {
        if (fact.is_type() && fact.is_removed) {
            graph_.remove_node(node_at(fact.node));
        } else if (fact.is_type()) {
            require_fit(fact.node >= nodes_.size() && fact.node < start_size_ + 2 * (start_size_ + state.size()));
            nodes_.resize(fact.node, Fact::control);
            nodes_.push_back(graph_.add_node(static_cast<TypeId>(fact.target)));
        }
    }
}

NodeId StateTranslator::node_at(Word index) const {
    require_fit(index < nodes_.size() && nodes_[index] != Fact::control);
    return nodes_[index];
}

Word StateTranslator::word_in_graph(Word target) {
    if (is_node(target)) {
        require_fit(graph_.is_alive(node_at(target)));
        return node_at(target);
    }
    return values_.is_local(target) ? graph_.values().intern(values_.value(target)) : target;
}

Word StateTranslator::edge_in_graph(const Fact& fact) {
    const NodeId permanent = program_.layout.permanent;
    const NodeId source = node_at(fact.node);
    const Word end = word_in_graph(fact.target);
    require_fit(graph_.is_alive(source));
    if (fact.label == Vocabulary::identity_label) {
        require_fit(node_at(integer_of(end)) >= permanent);
        return edge_word(fact.label, integer_word(node_at(integer_of(end)) - permanent));
    }
    const LabelFootprint& use = program_.footprint.labels[fact.label];
    const bool is_between_permanent_nodes = source < permanent && (!is_node(end) || end < permanent);
    require_fit(use.sources.test(graph_.type(source)) &&
                (!is_between_permanent_nodes || use.changed_on.test(graph_.type(source))) &&
                ((use.target_tags & tag_bit(tag_of(end))) != 0 || end == undefined));
    return edge_word(fact.label, end);
}

void StateTranslator::set_control(std::span<const Fact> facts) {
    const Automaton& automaton = *program_.automaton;
    require_fit(!facts.empty() && facts.front().label == 0 &&
                static_cast<std::size_t>(integer_of(facts.front().target)) < automaton.locations.size());
    const auto position = static_cast<PositionId>(integer_of(facts.front().target));
    ControlState& control = stepper_.control();
    control.clear();
    std::size_t next_label = 1;
    for (facts = facts.subspan(1);; facts = facts.subspan(1), ++next_label) {
        const auto call = std::ranges::find(facts, Tag::label, [](const Fact& fact) { return tag_of(fact.target); });
        const auto site = static_cast<SiteId>(call == facts.end() ? 0 : payload_of(call->target));
        require_fit(call == facts.end() || site < automaton.sites.size());
        const std::size_t first_label = next_label;
        const std::span<Word> variables = control.push_variables(
            automaton.locations[call == facts.end() ? position : automaton.sites[site].resume].variables);
        next_label += variables.size();
        for (; facts.begin() != call; facts = facts.subspan(1)) {
            require_fit(facts.front().label - first_label < variables.size());
            variables[facts.front().label - first_label] = word_in_graph(facts.front().target);
        }
        if (facts.empty()) {
            return control.set_position(position);
        }
        control.push_call(site);
    }
}

}  // namespace graft::engine
