#include <fmt/format.h>

#include <algorithm>

#include "semantics/interaction/ports/checks.hpp"

namespace graft::interaction {
namespace {

constexpr std::size_t most_ports_explained = 20;

/// Finds the states that offer less on a port now than later, by searching backwards from each of its actions.
class OfferSearch {
public:
    OfferSearch(const Component& component, const std::vector<Index>& reachable)
        : entering_(component.behaviour.states.size()),
          enabling_(component.actions.size()),
          can_reach_(entering_.size(), silent),
          is_partial_on_(entering_.size()) {
        for (const Index state : reachable) {
            for (const LocalMove& move : moves_from(component.behaviour, state)) {
                entering_[move.target].push_back(move);
                if (enabling_[move.action].empty() || enabling_[move.action].back() != state) {
                    enabling_[move.action].push_back(state);
                }
            }
        }
    }

    /// Keeps those of the states whose offer on the port is partial.
    void keep_partial(std::vector<Index>& states, const Port& port) {
        for (Index action = port.first_action; port.has(action); ++action) {
            mark_states_that_wait_for(action, port);
        }
        std::erase_if(states, [&](Index state) { return is_partial_on_[state] != &port; });
    }

private:
    void mark_states_that_wait_for(Index action, const Port& port) {
        pending_ = enabling_[action];
        for (const Index state : pending_) {
            can_reach_[state] = action;
        }
        while (!pending_.empty()) {
            const Index state = pending_.back();
            pending_.pop_back();
            for (const LocalMove& move : entering_[state]) {
                if (!port.has(move.action) && can_reach_[move.source] != action) {
                    can_reach_[move.source] = action;
                    is_partial_on_[move.source] = &port;
                    pending_.push_back(move.source);
                }
            }
        }
    }

    std::vector<std::vector<LocalMove>> entering_;
    std::vector<std::vector<Index>> enabling_;
    // These two hold the last action and port that marked a state, so they need no clearing.
    std::vector<Index> can_reach_;
    std::vector<const Port*> is_partial_on_;
    std::vector<Index> pending_;
};

/// `hub:p lacks a2, which it offers after c1`
std::string lacking_offer(const Component& component, const Port& port, Index state) {
    const Automaton& behaviour = component.behaviour;
    const Routes routes(behaviour, {&state, 1}, [&](Index action) { return !port.has(action); });
    const std::span<const LocalMove> now = moves_from(behaviour, state);
    for (const Index later : routes.reached()) {
        for (const LocalMove& move : moves_from(behaviour, later)) {
            if (port.has(move.action) && !std::ranges::binary_search(now, move.action, {}, &LocalMove::action)) {
                return fmt::format("{}:{} lacks {}, which it offers after {}", component.name, port.name,
                                   component.actions[move.action].name,
                                   fmt::join(routes.to(later, component.actions), ", "));
            }
        }
    }
    return {};
}

Evidence explain_offers(const Component& component, const std::vector<const Port*>& connected,
                        const std::vector<Index>& states, const Routes& routes) {
    Evidence evidence{
        component.name,
        fmt::format(
            "Its state {} enables no solo action, and {}.", component.behaviour.states[states.front()],
            connected.empty() ? "it has no connected port" : "each connected port offers less now than it does later"),
        routes.to(states.front(), component.actions)};
    for (const Port* port : std::span(connected).first(std::min(connected.size(), most_ports_explained))) {
        evidence.details.push_back(lacking_offer(component, *port, states.front()));
    }
    if (connected.size() > most_ports_explained) {
        evidence.details.push_back(fmt::format("and so on, for {} ports in all", connected.size()));
    }
    if (states.size() > 1) {
        evidence.details.push_back(fmt::format("{} of its states are like that", states.size()));
    }
    return evidence;
}

}  // namespace

std::optional<Evidence> partial_offer(const System& system, const Communication& communication, Index component,
                                      const Behaviours& clock) {
    const Component& checked = system.components[component];
    const Routes routes(checked.behaviour, checked.behaviour.initial);
    std::vector<Index> suspects = routes.reached();
    std::erase_if(suspects, [&](Index state) {
        return std::ranges::any_of(moves_from(checked.behaviour, state), [&](const LocalMove& move) {
            return communication.uses[component][move.action].is_solo;
        });
    });
    OfferSearch search(checked, routes.reached());
    std::vector<const Port*> connected;
    for (Index port = 0; port < checked.ports.size() && !suspects.empty(); ++port) {
        if (!communication.partners[component][port].empty()) {
            clock.check_time();
            search.keep_partial(suspects, *connected.emplace_back(&checked.ports[port]));
        }
    }
    return suspects.empty() ? std::nullopt : std::optional(explain_offers(checked, connected, suspects, routes));
}

}  // namespace graft::interaction
