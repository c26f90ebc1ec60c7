// What the stepper does differently in a state that comes from a `StateTree`.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "engine/step/stepper.hpp"

namespace graft::engine {

void Stepper::load_tree(std::string_view key) {
    const WorkGraph& graph = workspace_.graph;
    const bool is_well_typed = well_typed_at_ == std::pair(graph.epoch(), graph.mark());
    workspace_.was_well_typed =
        workspace_.tree->load(StateTree::root_in(key), control_, is_well_typed) && is_well_typed;
    is_symmetric_ = program_.optimisations.match_orbits;
}

void Stepper::load_canonically(std::string_view key) {
    load(key);
    if (is_from_tree_) {
        load(std::string(workspace_.canoniser.key(control_)));
    }
}

/// How a large graph is numbered depends on which thread met it first. So that the numbers of states do not, its events
/// are tried in an order that depends only on their results. Returns their distances from `first`.
std::span<const std::uint32_t> Stepper::order_events(std::size_t first, std::span<const std::uint32_t> weights) {
    struct Ranked {
        std::pair<std::uint32_t, std::uint64_t> call_and_invariant;
        std::uint32_t index = 0;
        PartId root = no_part;
        std::string_view form;
    };
    const auto look_at_result = [&](std::uint32_t index, const auto& look) {
        workspace_.watchdog.tick();
        const WorkGraph::Mark mark = workspace_.graph.mark();
        workspace_.apply(workspace_.events[first + index], position_, target_);
        look();
        workspace_.graph.undo(mark);
    };
    std::vector<Ranked> all;
    for (std::uint32_t index = 0; index < workspace_.events.size() - first; ++index) {
        if (weights.empty() || weights[index] != 0) {
            all.push_back({{workspace_.events[first + index].call, 0}, index});
        }
    }
    // Each pass looks closer at those that still tie.
    const auto break_ties = [&](const auto& needs_look, const auto& look) {
        for (auto begin = all.begin(), end = begin; begin != all.end(); begin = end) {
            end = std::ranges::upper_bound(all, begin->call_and_invariant, {}, &Ranked::call_and_invariant);
            if (end - begin > 1 && needs_look(std::span(begin, end))) {
                std::for_each(begin, end, [&](Ranked& one) { look_at_result(one.index, [&] { look(one); }); });
                std::ranges::stable_sort(begin, end, {},
                                         [](const Ranked& one) { return std::pair(one.call_and_invariant, one.form); });
            }
        }
    };
    const auto always = [](std::span<const Ranked>) { return true; };
    const auto have_several_roots = [](std::span<const Ranked> tied) {
        return std::ranges::count(tied, tied.front().root, &Ranked::root) != std::ssize(tied);
    };
    StateTree& tree = *workspace_.tree;
    break_ties(always, [&](Ranked& one) { one.call_and_invariant.second = tree.invariant(target_); });
    break_ties(always, [&](Ranked& one) { one.root = tree.root(target_); });
    break_ties(have_several_roots,
               [&](Ranked& one) { one.form = program_.parts->bytes(workspace_.canonical_form(one.root, target_)); });
    event_order_.resize(all.size());
    std::ranges::transform(all, event_order_.begin(), &Ranked::index);
    return event_order_;
}

bool Stepper::is_large_last_step(const Event& event) const {
    const ControlStep& step = position_.location().steps[event.call];
    return mode_.may_abandon_graph && 4 * (event.end - event.begin) > workspace_.graph.node_bound() &&
           !workspace_.can_remove && position_.location().ends_on_success && position_.summary().calls == 0 &&
           position_.transience() == 0 && step.frames.size() == 1 &&
           program_.automaton->locations[step.target].transience == 0;
}

}  // namespace graft::engine
