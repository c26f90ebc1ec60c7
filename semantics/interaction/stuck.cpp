// The components that a state can still move are the same throughout its strongly connected part, so one pass over
// the parts, the last first, finds them for 64 components at a time.

#include "semantics/interaction/stuck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "semantics/front_end/graph_fields.hpp"

namespace graft::interaction {
namespace {

using ComponentBits = std::uint64_t;
constexpr Index components_at_once = 64;
constexpr std::size_t most_components_listed = 20;
constexpr std::size_t most_unwatched_transitions = 1'000'000;

std::string list_of_components(const std::vector<std::string>& names) {
    const std::size_t shown = std::min(names.size(), most_components_listed);
    return fmt::format("{}{}", fmt::join(std::span(names).first(shown), ", "),
                       shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
}

}  // namespace

StuckWatch::StuckWatch(Machine machine, ExploreOptions& options)
    : machine_(std::move(machine)), threads_(options.threads), limits_(options.limits) {
    const GraphFields fields(machine_.grammar().start);
    std::unordered_map<NodeIndex, Index> numbers;
    for (const NodeIndex node : fields.nodes("Component")) {
        numbers[node] = static_cast<Index>(components_.size());
        components_.push_back(fields.text(node, "name").empty() ? fields[node].name : fields.text(node, "name"));
    }
    for (const NodeIndex node : fields.nodes("Interaction")) {
        interaction_numbers_[fields.text(node, "label")] = static_cast<Index>(participants_.size());
        std::vector<Index>& components = participants_.emplace_back();
        for (const NodeIndex action : fields.targets(node, "joins")) {
            components.push_back(numbers[fields.targets(action, "owner").at(0)]);
        }
    }
    options.observe({.texts = true}, [this](const StateView& state) {
        see(state);
        return true;
    });
}

void StuckWatch::see(const StateView& state) {
    bool is_known = !state.transitions.empty() ||
                    std::ranges::all_of(state.errors, [](std::string_view error) { return error == "deadlock"; });
    for (const Transition& transition : state.transitions) {
        if (const auto fired = interaction_numbers_.find(label_ = transition.label);
            fired != interaction_numbers_.end()) {
            graph_.add_arc(transition.target, fired->second);
        } else if (!transition.is_condition) {
            is_known = false;
            has_other_steps_ = true;
        }
    }
    graph_.close_state(state.number);
    is_known_.resize(graph_.size());
    is_known_[state.number] = is_known;
}

StuckWatch::Stuck StuckWatch::find() const {
    // A little is quickly done, also after a limit was reached.
    engine::Watchdog watchdog(graph_.arcs() > most_unwatched_transitions ? engine::limits_since(limits_, start_)
                                                                         : Limits{});
    watchdog.check();
    const StateNumber states = graph_.size();
    std::vector<StateNumber> part_of(states);
    std::vector<StateNumber> order;  // Each state comes after those of the parts that it leads to.
    std::vector<bool> is_endless;
    graph_.for_each_component([&](std::span<const StateNumber> part, bool has_cycle) {
        const auto leads_to_endless = [&](StateNumber state) {
            return std::ranges::any_of(graph_.targets(state),
                                       [&](StateNumber target) { return is_endless[part_of[target]]; });
        };
        std::ranges::for_each(part,
                              [&](StateNumber state) { part_of[state] = static_cast<StateNumber>(is_endless.size()); });
        order.insert(order.end(), part.begin(), part.end());
        is_endless.push_back(has_cycle || leads_to_endless(part.front()));
    });
    Stuck stuck{std::vector<std::optional<StateNumber>>(components_.size())};
    std::vector<bool> is_stuck(states);
    for (Index first = 0; first < components_.size(); first += components_at_once) {
        watchdog.check();
        const std::size_t count = std::min<std::size_t>(components_.size() - first, components_at_once);
        const ComponentBits all = ~ComponentBits{0} >> (components_at_once - count);
        std::vector<ComponentBits> moved(participants_.size());
        std::ranges::transform(participants_, moved.begin(), [&](const std::vector<Index>& components) {
            return std::accumulate(components.begin(), components.end(), ComponentBits{0},
                                   [&](ComponentBits bits, Index component) {
                                       return component - first < count ? bits | 1ULL << (component - first) : bits;
                                   });
        });
        std::vector<ComponentBits> can_move(is_endless.size());
        for (const StateNumber state : order) {
            ComponentBits& movers = can_move[part_of[state]];
            movers |= is_known_[state] ? 0 : all;
            for (std::size_t arc = 0; arc < graph_.targets(state).size(); ++arc) {
                movers |= moved[graph_.labels(state)[arc]] | can_move[part_of[graph_.targets(state)[arc]]];
            }
        }
        ComponentBits found = 0;
        for (StateNumber state = 0; state < states; ++state) {
            const StateNumber part = part_of[state];
            const ComponentBits here = is_endless[part] ? all & ~can_move[part] : 0;
            is_stuck[state] = is_stuck[state] || here != 0;
            for (ComponentBits fresh = here & ~found; fresh != 0; fresh &= fresh - 1) {
                stuck.first_state[first + std::countr_zero(fresh)] = state;
            }
            found |= here;
        }
    }
    stuck.states = std::count(is_stuck.begin(), is_stuck.end(), true);
    return stuck;
}

/// States get the same numbers in every search, so a second one comes to that state and can tell how.
Finding StuckWatch::finding_at(StateNumber number) const {
    Finding finding{stuck_error};
    const auto look = [&](const StateView& state) {
        if (state.number == number) {
            finding.trace = state.trace();
            finding.graph = state.graph();
        }
        return state.number != number;
    };
    explore(machine_, {.threads = threads_, .on_state = look});
    return finding;
}

void StuckWatch::conclude(Exploration& exploration) const {
    if (has_other_steps_) {
        exploration.warnings.emplace_back("--stuck takes a step that is no interaction to move every component");
    }
    Stuck stuck;
    const auto stop = engine::until_stopped([&] { stuck = find(); });
    if (stop && exploration.complete()) {
        exploration.stop = *stop;
    }
    if (stuck.states == 0) {
        return;
    }
    StateNumber nearest = UINT32_MAX;
    for (const std::optional<StateNumber>& state : stuck.first_state) {
        nearest = std::min(nearest, state.value_or(nearest));
    }
    Finding finding = finding_at(nearest);
    std::vector<std::string> here;
    std::vector<std::string> elsewhere;
    for (Index component = 0; component < components_.size(); ++component) {
        if (stuck.first_state[component]) {
            (stuck.first_state[component] == nearest ? here : elsewhere).push_back(components_[component]);
            finding.messages.push_back(components_[component]);
        }
    }
    std::ranges::sort(finding.messages);
    finding.states = stuck.states;
    finding.match = {
        stuck_error,
        fmt::format("Others can run for ever, but {} can never move again{}:", list_of_components(here),
                    elsewhere.empty() ? "" : fmt::format(" (in other states, {})", list_of_components(elsewhere)))};
    const auto place = std::ranges::upper_bound(exploration.errors, finding.rule, {}, &Finding::rule);
    exploration.errors.insert(place, std::move(finding));
}

}  // namespace graft::interaction
