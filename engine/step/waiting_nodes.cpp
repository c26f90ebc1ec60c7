#include "engine/step/waiting_nodes.hpp"

#include <algorithm>

namespace graft::engine {
namespace {

/// Positions differ by their stacks, which can hold values.
constexpr std::size_t most_waiting_positions = 16;

}  // namespace

WaitingNodes::WaitingNodes(Workspace& workspace)
    : workspace_(workspace), tree_(workspace, {}), learner_(workspace, tree_.view()) {}

WaitingNodes::Attempts& WaitingNodes::attempts_for(const Assumption& assumption) {
    for (Attempts& known : positions_) {
        if (known.position.summary().position == assumption.position.position &&
            std::ranges::equal(known.position.stack(), assumption.stack)) {
            return known;
        }
    }
    if (positions_.size() == most_waiting_positions) {
        positions_.clear();
    }
    Attempts& attempts = positions_.emplace_back(Attempts{ControlState(*workspace_.program.automaton)});
    attempts.position.restore(assumption.position, assumption.stack);
    for_each_member(learner_.scans_at(attempts.position).types, [&](TypeId type) { attempts.types.push_back(type); });
    return attempts;
}

void WaitingNodes::make_attempts(Attempts& attempts) {
    const WorkGraph& graph = workspace_.graph;
    attempts.epoch.reset();
    for (const NodeId node : attempts.watched_nodes) {
        attempts.first_watch[node] = 0;
    }
    attempts.first_watch.resize(std::max<std::size_t>(attempts.first_watch.size(), graph.node_bound()));
    attempts.watched_nodes.clear();
    attempts.may_succeed.clear();
    attempts.watches.shrink(0);
    attempts.watches.push({});
    const auto watch = [&](NodeId node, Watch added) {
        added.next = std::exchange(attempts.first_watch[node], attempts.watches.size());
        attempts.watches.push(added);
        if (added.next == 0) {
            attempts.watched_nodes.push_back(node);
        }
    };
    for (const TypeId type : attempts.types) {
        workspace_.watchdog.tick_for(graph.nodes_of(type).size());
        // Learning adds nodes and takes them away again, which may move the list.
        for (std::size_t index = 0; index < graph.nodes_of(type).size(); ++index) {  // NOLINT(modernize-loop-convert)
            const NodeId waiter = graph.nodes_of(type)[index];
            const Stretch* outcome = tree_.find(attempts.position, waiter);
            if (outcome == nullptr) {
                learner_.learn_attempt(attempts.position, waiter);
                outcome = tree_.add(learner_, attempts.position);
            }
            if (outcome->stuck_transience == 0) {
                attempts.may_succeed.push_back(waiter);
                continue;
            }
            tree_.for_each_read([&](Read read) { watch(read.node, {waiter, 0, read.label, read.part}); });
            std::ranges::for_each(tree_.view().nodes(), [&](NodeId node) { watch(node, {waiter}); });
        }
    }
    tree_.limit_size();
    attempts.epoch = graph.mark() == 0 ? std::optional(graph.epoch()) : std::nullopt;
}

Word WaitingNodes::find_woken(const Assumption& assumption, const LocalView& view) {
    Attempts& attempts = attempts_for(assumption);
    if (attempts.epoch != workspace_.graph.epoch() || workspace_.graph.mark() != 0) {
        make_attempts(attempts);
    }
    const auto is_untried = [&](NodeId node) {
        return std::ranges::none_of(assumption.tried, [&](NodeId tried) { return view.node_numbered(tried) == node; });
    };
    const auto first_watch = [&](NodeId number) { return attempts.first_watch[view.node_numbered(number)]; };
    for (const auto& [number, label, part] : assumption.written) {
        const Read::Part whole = part == Read::Part::in ? Read::Part::all_in : Read::Part::all_out;
        for (std::uint32_t next = first_watch(number); next != 0; next = attempts.watches[next].next) {
            const Watch& watch = attempts.watches[next];
            if ((watch.part == whole || (watch.part == part && watch.label == label)) && is_untried(watch.waiter)) {
                return watch.waiter;
            }
        }
    }
    for (const NodeId number : assumption.removed) {
        for (std::uint32_t next = first_watch(number); next != 0; next = attempts.watches[next].next) {
            if (is_untried(attempts.watches[next].waiter)) {
                return attempts.watches[next].waiter;
            }
        }
    }
    const auto restless = std::ranges::find_if(attempts.may_succeed, is_untried);
    return restless == attempts.may_succeed.end() ? nothing : *restless;
}

}  // namespace graft::engine
