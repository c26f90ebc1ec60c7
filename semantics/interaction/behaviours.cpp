#include "semantics/interaction/behaviours.hpp"

#include "base/containers.hpp"
#include "engine/watchdog.hpp"
#include "semantics/interaction/front_end.hpp"
#include "semantics/interaction/start_graph.hpp"
#include "semantics/interaction/text/name_table.hpp"

namespace graft::interaction {
namespace {

/// For each label, its position among the actions; `silent` for tau.
std::vector<Index> actions_of_labels(const Lts& lts, std::span<const Action> actions) {
    NameTable names;
    for (const Action& action : actions) {
        names.add(action.name);
    }
    std::vector<Index> positions{silent};
    for (const std::string& label : std::span(lts.labels).subspan(1)) {
        positions.push_back(names.find(label.substr(label.find('.') + 1)).value());
    }
    return positions;
}

}  // namespace

Behaviours::Behaviours(const Effort& effort)
    : effort_(effort),
      view_rules_(read_rules({library().source("interaction.view")}, true)),
      port_rules_(read_rules({library().source("interaction.ports")}, true)) {}

Effort Behaviours::effort() const {
    Effort left = effort_;
    left.limits = engine::limits_since(left.limits, start_);
    engine::Watchdog(left.limits).check();
    return left;
}

ExploredLts Behaviours::explore(const Grammar& rules, const System& system) const {
    const Effort left = effort();
    ExploredLts explored =
        explore_lts(Machine(with_system(rules, system)), {.threads = left.threads, .limits = left.limits});
    if (!explored.lts) {
        throw Stopped(explored.exploration.stop);
    }
    return explored;
}

LocalBehaviour Behaviours::local(const Component& component) const {
    Lts lts = explore(view_rules_, {{component}, {}}).lts.value();
    std::vector<Index> actions = actions_of_labels(lts, component.actions);
    return {std::move(lts), std::move(actions)};
}

ExploredLts Behaviours::of_protocols(const System& protocols) const {
    return explore(port_rules_, protocols);
}

Lts view_of(const LocalBehaviour& local, const Component& component, const Port& port) {
    Lts view;
    for (const Action& action : component.alphabet(port)) {
        view.labels.push_back(component.label(action));
    }
    view.initial = local.lts.initial;
    view.moves.reserve(local.lts.moves.size());
    for (StateNumber state = 0; state < local.lts.states(); ++state) {
        for (const Move move : local.lts.from(state)) {
            const Index action = local.actions[move.label];
            view.moves.push_back({port.has(action) ? action - port.first_action + 1 : tau, move.target});
        }
        view.close_state();
    }
    return view;
}

Lts lts_of(const Automaton& protocol, const Component& component, const Port& port) {
    LtsBuilder builder;
    std::vector<LabelNumber> labels;
    for (const Action& action : component.alphabet(port)) {
        labels.push_back(builder.label(component.label(action)));
    }
    for (const Index state : protocol.initial) {
        builder.add_initial(state);
    }
    for (const auto [source, action, target] : protocol.moves) {
        builder.add(source, action == silent ? tau : labels[action], target);
    }
    return builder.build();
}

Automaton minimal_protocol(const Lts& protocol, const Component& component, const Port& port, const Effort& effort) {
    const Lts quotient = reduce(protocol, Equivalence::branching, effort);
    const std::vector<Index> actions = actions_of_labels(quotient, component.alphabet(port));
    Automaton minimal{.initial = quotient.initial};
    for (StateNumber state = 0; state < quotient.states(); ++state) {
        minimal.states.push_back('x' + std::to_string(state));
        for (const Move move : quotient.from(state)) {
            minimal.moves.push_back({state, actions[move.label], move.target});
        }
    }
    sort_distinct(minimal.moves);
    return minimal;
}

}  // namespace graft::interaction
