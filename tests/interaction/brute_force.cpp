#include "brute_force.hpp"

#include <algorithm>
#include <map>

namespace graft::interaction::testing {
namespace {

using Tuple = std::vector<Index>;

template <class State>
std::set<State> closure(std::set<State> reached, const auto& successors) {
    for (std::vector<State> pending(reached.begin(), reached.end()); !pending.empty();) {
        const State state = pending.back();
        pending.pop_back();
        for (const State& next : successors(state)) {
            if (reached.insert(next).second) {
                pending.push_back(next);
            }
        }
    }
    return reached;
}

std::set<Tuple> with_any_of(const std::set<Tuple>& tuples, Index component, const std::vector<Index>& states) {
    std::set<Tuple> all;
    for (Tuple tuple : tuples) {
        for (const Index state : states) {
            tuple[component] = state;
            all.insert(tuple);
        }
    }
    return all;
}

std::vector<Index> targets(const Component& component, Index state, const auto& is_wanted) {
    std::vector<Index> found;
    for (const LocalMove& move : component.behaviour.moves) {
        if (move.source == state && is_wanted(move.action)) {
            found.push_back(move.target);
        }
    }
    return found;
}

std::set<Tuple> fired(const System& system, const Tuple& state, const Interaction& interaction) {
    std::set<Tuple> results{state};
    for (const Member member : interaction) {
        results = with_any_of(results, member.component,
                              targets(system.components[member.component], state[member.component],
                                      [&](Index action) { return action == member.action; }));
    }
    return results;
}

std::set<Index> offered(const Component& component, const std::set<Index>& states, const Port& port) {
    std::set<Index> actions;
    for (const LocalMove& move : component.behaviour.moves) {
        if (states.contains(move.source) && port.has(move.action)) {
            actions.insert(move.action);
        }
    }
    return actions;
}

bool is_settled(const System& system, Index index, Index state) {
    const Component& component = system.components[index];
    for (const Interaction& interaction : system.interactions) {
        for (const Member member : interaction) {
            if (member.component != index) {
                continue;
            }
            const Port& port = system.port(system.port_of(member));
            const std::set<Index> now = offered(component, {state}, port);
            const std::set<Index> later = closure<Index>({state}, [&](Index from) {
                return targets(component, from, [&](Index action) { return !port.has(action); });
            });
            if (interaction.size() == 1 ? now.contains(member.action) : now == offered(component, later, port)) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace

GlobalFacts global_facts(const System& system) {
    std::set<Tuple> initial{Tuple(system.components.size())};
    for (Index component = 0; component < system.components.size(); ++component) {
        initial = with_any_of(initial, component, system.components[component].behaviour.initial);
    }
    std::map<Tuple, std::vector<Tuple>> successors;
    std::map<Tuple, std::set<Index>> movers;
    const std::set<Tuple> states = closure(initial, [&](const Tuple& state) {
        for (const Interaction& interaction : system.interactions) {
            for (const Tuple& next : fired(system, state, interaction)) {
                successors[state].push_back(next);
                for (const Member member : interaction) {
                    movers[state].insert(member.component);
                }
            }
        }
        return successors[state];
    });

    GlobalFacts facts{states.size()};
    const auto after = [&](const Tuple& state) {
        return closure<Tuple>({successors[state].begin(), successors[state].end()},
                              [&](const Tuple& from) -> const std::vector<Tuple>& { return successors[from]; });
    };
    std::set<std::string> stuck;
    for (const Tuple& state : states) {
        facts.transitions += successors[state].size();
        facts.has_deadlock |= successors[state].empty();
        // Who is stuck before an endless run is still stuck on the cycle in which it ends.
        const std::set<Tuple> future = after(state);
        for (Index component = 0; future.contains(state) && component < system.components.size(); ++component) {
            if (std::ranges::none_of(future, [&](const Tuple& later) { return movers[later].contains(component); })) {
                stuck.insert(system.components[component].name);
            }
        }
    }
    facts.stuck.assign(stuck.begin(), stuck.end());
    return facts;
}

bool makes_whole_offers(const System& system) {
    for (Index index = 0; index < system.components.size(); ++index) {
        const Component& component = system.components[index];
        const std::vector<Index>& initial = component.behaviour.initial;
        const std::set<Index> reachable = closure<Index>({initial.begin(), initial.end()}, [&](Index from) {
            return targets(component, from, [](Index /*action*/) { return true; });
        });
        if (!std::ranges::all_of(reachable, [&](Index state) { return is_settled(system, index, state); })) {
            return false;
        }
    }
    return true;
}

}  // namespace graft::interaction::testing
