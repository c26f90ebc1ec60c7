// The components that a state can still move are the same throughout its strongly connected part, so one pass over
// the parts, the last first, finds them for 64 components at a time.

#include "semantics/interaction/stuck.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/strong_components.hpp>
#include <numeric>

namespace graft::interaction {
namespace {

using ComponentBits = std::uint64_t;
constexpr Index components_at_once = 64;
constexpr std::size_t most_components_listed = 20;
constexpr std::size_t most_unwatched_transitions = 1'000'000;

/// The strongly connected parts of a state space.
struct Condensation {
    Condensation(const std::vector<std::pair<StateNumber, StateNumber>>& transitions, StateNumber states)
        : part_of(states), order(transitions.size()) {
        using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, boost::no_property,
                                                         boost::no_property, StateNumber, std::size_t>;
        const Graph graph(boost::edges_are_unsorted_multi_pass, transitions.begin(), transitions.end(), states);
        // Tarjan's algorithm numbers a part after all those that it leads to.
        const auto parts = boost::make_iterator_property_map(part_of.begin(), get(boost::vertex_index, graph));
        is_endless.resize(boost::strong_components(graph, parts));
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t index) { return part_of[transitions[index].first]; });
        for (const std::size_t index : order) {
            const StateNumber from = part_of[transitions[index].first];
            const StateNumber to = part_of[transitions[index].second];
            is_endless[from] = is_endless[from] || from == to || is_endless[to];
        }
    }

    std::vector<StateNumber> part_of;
    std::vector<std::size_t> order;  ///< The transitions, each after those of the parts that it leads to.
    std::vector<bool> is_endless;
};

const std::string* text_of(const HostEdge& edge) {
    return std::get_if<std::string>(std::get_if<Value>(&edge.target));
}

std::string list_of_components(const std::vector<std::string>& names) {
    const std::size_t shown = std::min(names.size(), most_components_listed);
    return fmt::format("{}{}", fmt::join(std::span(names).first(shown), ", "),
                       shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "");
}

}  // namespace

StuckWatch::StuckWatch(Machine machine, ExploreOptions& options)
    : machine_(std::move(machine)), threads_(options.threads), limits_(options.limits) {
    const HostGraph& graph = machine_.grammar().start;
    std::unordered_map<NodeIndex, Index> numbers;
    for (std::size_t node = 0; node < graph.nodes.size(); ++node) {
        const auto& [name, type] = graph.nodes[node];
        if (type == "Component") {
            numbers[static_cast<NodeIndex>(node)] = static_cast<Index>(components_.size());
            components_.push_back(name);
        } else if (type == "Interaction") {
            numbers[static_cast<NodeIndex>(node)] = static_cast<Index>(participants_.size());
            participants_.emplace_back();
        }
    }
    for (const HostEdge& edge : graph.edges) {
        if (edge.label == "owner") {
            numbers[edge.source] = numbers[std::get<NodeIndex>(edge.target)];
        } else if (const std::string* text = text_of(edge); text != nullptr && !text->empty()) {
            const std::string& type = graph.node(edge.source).type;
            if (type == "Interaction" && edge.label == "label") {
                interaction_numbers_[*text] = numbers[edge.source];
            } else if (type == "Component" && edge.label == "name") {
                components_[numbers[edge.source]] = *text;
            }
        }
    }
    for (const HostEdge& edge : graph.edges) {
        if (edge.label == "joins") {
            participants_[numbers[edge.source]].push_back(numbers[std::get<NodeIndex>(edge.target)]);
        }
    }
    options.on_state = [this, others = std::move(options.on_state)](const StateView& state) {
        see(state);
        return !others || others(state);
    };
}

void StuckWatch::see(const StateView& state) {
    bool is_known = !state.transitions.empty() ||
                    std::ranges::all_of(state.errors, [](std::string_view error) { return error == "deadlock"; });
    for (const Transition& transition : state.transitions) {
        if (const auto fired = interaction_numbers_.find(transition.label); fired != interaction_numbers_.end()) {
            transitions_.emplace_back(state.number, transition.target);
            fired_.push_back(fired->second);
        } else if (!transition.is_condition) {
            is_known = false;
            has_other_steps_ = true;
        }
    }
    is_known_.resize(std::max<std::size_t>(is_known_.size(), state.number + 1));
    is_known_[state.number] = is_known;
}

StuckWatch::Stuck StuckWatch::find(StateNumber states) const {
    // A little is quickly done, also after a limit was reached.
    engine::Watchdog watchdog(transitions_.size() > most_unwatched_transitions ? engine::limits_since(limits_, start_)
                                                                               : Limits{});
    watchdog.check();
    const Condensation parts(transitions_, states);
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
        std::vector<ComponentBits> can_move(parts.is_endless.size());
        for (StateNumber state = 0; state < states; ++state) {
            can_move[parts.part_of[state]] |= state < is_known_.size() && is_known_[state] ? 0 : all;
        }
        for (const std::size_t index : parts.order) {
            const auto [source, target] = transitions_[index];
            can_move[parts.part_of[source]] |= moved[fired_[index]] | can_move[parts.part_of[target]];
        }
        ComponentBits found = 0;
        for (StateNumber state = 0; state < states; ++state) {
            const StateNumber part = parts.part_of[state];
            const ComponentBits here = parts.is_endless[part] ? all & ~can_move[part] : 0;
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
    const auto stop = engine::until_stopped([&] { stuck = find(static_cast<StateNumber>(exploration.states)); });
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
