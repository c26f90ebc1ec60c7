#include "report/html/frames.hpp"

#include <algorithm>

#include "base/containers.hpp"

namespace graft::html {
namespace {

constexpr std::size_t bytes_per_change = 5;

std::size_t position(NodeIndex node) {
    return static_cast<std::size_t>(node);
}

/// A merger can change a node's type.
std::string node_key(const HostNode& node) {
    return node.name + '\0' + node.type;
}

}  // namespace

std::unique_ptr<ProcessDescriber> describer_for(const Grammar& grammar, const std::vector<LanguagePage>& languages) {
    std::unique_ptr<ProcessDescriber> describer;
    for (const LanguagePage& language : languages) {
        if (!describer && language.describer_for != nullptr) {
            describer = language.describer_for(grammar);
        }
    }
    return describer;
}

void Replayer::restart(std::size_t initial) {
    simulator_.restart(initial);
    describer_ = describer_for(grammar_, languages_);
}

void Replayer::take(std::size_t choice, bool is_single_rule) {
    const Step step = is_single_rule ? Step{.applications = {simulator_.take_rule_step(choice).application}}
                                     : simulator_.take(choice);
    if (describer_) {
        describer_->follow(step);
    }
}

void Replayer::replay(const Trace& trace) {
    restart(trace.initial);
    for (const Step& step : trace.steps) {
        take(step.choice);
    }
}

DescribedState Replayer::state() const {
    DescribedState state{simulator_.graph()};
    if (describer_) {
        state.processes = describer_->describe(state.graph);
    }
    return state;
}

template <class Make>
std::uint32_t TraceFrames::Track::number(std::string key, const Make& make) {
    const auto [entry, is_new] = numbers.try_emplace(std::move(key), items.size());
    if (is_new) {
        items.push_back(make());
        bytes += compact(items.back()).size();
    }
    return entry->second;
}

void TraceFrames::Track::advance(Numbers next) {
    sort_distinct(next);
    assert(std::ranges::is_sorted(present));
    Numbers changed;
    std::ranges::set_symmetric_difference(present, next, std::back_inserter(changed));
    bytes += bytes_per_change * changed.size();
    changes.emplace_back(changed);
    present = std::move(next);
}

Json TraceFrames::Track::finish() && {
    return {{"items", std::move(items)}, {"changes", std::move(changes)}};
}

std::uint32_t TraceFrames::number(const HostGraph& graph, NodeIndex node) {
    const HostNode& own = graph.node(node);
    return nodes_.number(node_key(own), [&] { return Json::array({own.name, own.type}); });
}

/// `[source, label, target]`, where the target is a node's number, a value's text, or null for a flag.
std::uint32_t TraceFrames::number(const HostGraph& graph, const HostEdge& edge) {
    const std::uint32_t source = number(graph, edge.source);
    const auto leading_to = [&](const auto& target, const std::string& spelling) {
        return edges_.number(std::to_string(source) + ' ' + edge.label + '\0' + spelling, [&] {
            return Json::array({source, edge.label, target});
        });
    };
    if (const auto* node = std::get_if<NodeIndex>(&edge.target)) {
        const std::uint32_t target = number(graph, *node);
        return leading_to(target, '>' + std::to_string(target));
    }
    if (const auto* value = std::get_if<Value>(&edge.target)) {
        const std::string literal = to_literal(*value);
        return leading_to(shortened(literal), literal);
    }
    return leading_to(nullptr, "");
}

void TraceFrames::add(const DescribedState& state) {
    const HostGraph& graph = state.graph;
    Numbers nodes;
    for (std::size_t index = 0; index < graph.nodes.size() && !is_over_budget(); ++index) {
        if (const auto node = static_cast<NodeIndex>(index); !static_part_.has(node)) {
            nodes.push_back(number(graph, node));
        }
    }
    Numbers edges;
    for (const HostEdge& edge : graph.edges) {
        if (!is_over_budget() && !static_part_.has(graph, edge)) {
            edges.push_back(number(graph, edge));
        }
    }
    Numbers shown;
    for (const std::string& process : state.processes) {
        shown.push_back(processes_.number(process, [&] { return Json::parse(process); }));
    }
    nodes_.advance(std::move(nodes));
    edges_.advance(std::move(edges));
    processes_.advance(std::move(shown));
}

std::vector<NodeIndex> TraceFrames::nearest_first(const HostGraph& graph,
                                                  const std::vector<std::vector<const HostEdge*>>& edges) const {
    std::vector<NodeIndex> order;
    std::vector<bool> is_listed(graph.nodes.size());
    const auto list = [&](NodeIndex node) {
        if (static_part_.has(node) && !is_listed[position(node)]) {
            is_listed[position(node)] = true;
            order.push_back(node);
        }
    };
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
        if (nodes_.numbers.contains(node_key(graph.nodes[node]))) {
            list(static_cast<NodeIndex>(node));
        }
    }
    for (std::size_t next = 0; next < order.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows.
        for (const HostEdge* edge : edges[position(order[next])]) {
            if (const auto* target = std::get_if<NodeIndex>(&edge->target)) {
                list(*target);
            }
        }
    }
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
        list(static_cast<NodeIndex>(node));
    }
    return order;
}

Json TraceFrames::finish(const HostGraph& graph) && {
    std::vector<std::vector<const HostEdge*>> leaving(graph.nodes.size());
    for (const HostEdge& edge : graph.edges) {
        if (static_part_.has(graph, edge)) {
            leaving[position(edge.source)].push_back(&edge);
        }
    }
    budget_ = nodes_.bytes + edges_.bytes + processes_.bytes + budget_ / 4;
    const std::vector<NodeIndex> order = nearest_first(graph, leaving);
    Numbers edges;
    for (const NodeIndex node : order) {
        if (!is_over_budget()) {
            number(graph, node);
        }
        for (std::size_t edge = 0; edge < leaving[position(node)].size() && !is_over_budget(); ++edge) {
            edges.push_back(number(graph, *leaving[position(node)][edge]));
        }
    }
    Numbers nodes;
    for (const NodeIndex node : order) {
        if (const auto known = nodes_.numbers.find(node_key(graph.node(node))); known != nodes_.numbers.end()) {
            nodes.push_back(known->second);
        }
    }
    return {{"static", {{"nodes", nodes}, {"edges", edges}, {"is_whole", !is_over_budget()}}},
            {"nodes", std::move(nodes_).finish()},
            {"edges", std::move(edges_).finish()},
            {"processes", std::move(processes_).finish()}};
}

}  // namespace graft::html
