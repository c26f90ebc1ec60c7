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

}  // namespace

void find_difference(const PlainState& left, const PlainState& right, PlainState& result) {
    result.clear();
    std::set_symmetric_difference(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(result));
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
    list_facts(start_facts_, true);
}

const PlainState& StateTranslator::plain_state(std::string_view key) {
    uses_of_start_left_ = 0;
    stepper_.load(key);
    list_facts(facts_, false);
    find_difference(start_facts_, facts_, difference_);
    return difference_;
}

void StateTranslator::list_facts(PlainState& facts, bool is_start) {
    const Layout& layout = program_.layout;
    const auto index_of = [&](NodeId node) {
        return is_start || node < layout.permanent ? static_cast<NodeId>(layout.start_index[node])
                                                   : start_size_ + node - layout.permanent;
    };
    const auto plain_word = [&](Word word) -> Word {
        if (is_node(word)) {
            return index_of(node_of(word));
        }
        return graph_.values().is_local(word) ? values_.intern(graph_.values().value(word)) : word;
    };
    const auto list_edges = [&](NodeId node) {
        const auto first = static_cast<std::ptrdiff_t>(facts.size());
        graph_.any_edge(node, false, [&](Word edge) {
            const Word target = label_of(edge) != Vocabulary::identity_label
                                    ? plain_word(end_of(edge))
                                    : integer_word(static_cast<NodeId>(
                                          layout.start_index.at(layout.permanent + integer_of(end_of(edge)))));
            facts.push_back({index_of(node), label_of(edge), target, is_start});
            return false;
        });
        std::sort(facts.begin() + first, facts.end());
    };
    facts.clear();
    std::ranges::for_each(layout.changing_nodes, list_edges);
    graph_.for_each_mobile_node([&](NodeId node) {
        list_edges(node);
        facts.push_back({index_of(node), Fact::type_label, graph_.type(node), is_start});
    });
    if (!is_start) {
        const std::span<const Word> stack = stepper_.control().stack();
        facts.push_back({Fact::control, 0, integer_word(stepper_.control().summary().position)});
        for (LabelId entry = 0; entry < stack.size(); ++entry) {
            if (stack[entry] != nothing) {
                facts.push_back({Fact::control, 1 + entry, plain_word(stack[entry])});
            }
        }
    }
    if (!std::is_sorted(facts.begin(), facts.end())) {
        std::sort(facts.begin(), facts.end());
    }
}

std::string_view StateTranslator::key(const PlainState& given) {
    const auto removes_permanent_node = [&](const Fact& fact) {
        return fact.is_type() && fact.is_removed && node_at(fact.node) < program_.layout.permanent;
    };
    const bool needs_names = std::ranges::any_of(given, removes_permanent_node);
    const PlainState& state = needs_names ? facts_ = with_permanent_nodes_named(given) : given;
    require_fit(!needs_names || std::ranges::none_of(state, removes_permanent_node));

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
    for (facts = facts.subspan(1);; facts = facts.subspan(1)) {
        const auto call = std::ranges::find(facts, Tag::label, [](const Fact& fact) { return tag_of(fact.target); });
        const auto site = static_cast<SiteId>(call == facts.end() ? 0 : payload_of(call->target));
        require_fit(call == facts.end() || site < automaton.sites.size());
        const std::size_t first_label = 1 + control.stack().size();
        const std::span<Word> variables = control.push_variables(
            automaton.locations[call == facts.end() ? position : automaton.sites[site].resume].variables);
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

PlainState StateTranslator::with_permanent_nodes_named(const PlainState& state) const {
    const std::vector<NodeId> old_nodes = lasting_nodes_in_order(program_, state, true, values_);
    const std::vector<NodeId> new_nodes = lasting_nodes_in_order(program_, state, false, values_);
    require_fit(old_nodes.size() == new_nodes.size());
    std::map<NodeId, NodeId> names;
    for (std::size_t place = 0; place < old_nodes.size(); ++place) {
        names[new_nodes[place]] = old_nodes[place];
    }
    const auto named = [&](NodeId node) { return names.contains(node) ? names[node] : node; };
    PlainState removed;
    PlainState added;
    for (const Fact& fact : state) {
        const Word target = fact.leads_to_node() ? named(node_of(fact.target)) : fact.target;
        (fact.is_removed ? removed : added).push_back({named(fact.node), fact.label, target, fact.is_removed});
    }
    assert(std::is_sorted(removed.begin(), removed.end()));
    std::sort(added.begin(), added.end());
    PlainState result;
    find_difference(removed, added, result);
    return result;
}

}  // namespace graft::engine
