#include <fmt/format.h>

#include "base/containers.hpp"
#include "semantics/interaction/ports/checks.hpp"
#include "semantics/interaction/ports/shapes.hpp"

namespace graft::interaction {
namespace {

struct PortOutcomes {
    Outcome conformance;
    Outcome silence;
    std::optional<Automaton> minimal;
};

struct ComponentOutcomes {
    std::vector<PortOutcomes> ports;
    Outcome offers;
};

Shape component_shape(const System& system, const Communication& communication, Index index) {
    const Component& component = system.components[index];
    Shape shape;
    shape.add(component.behaviour);
    shape.add(component.ports.size());
    for (Index port = 0; port < component.ports.size(); ++port) {
        shape.add(component.ports[port].action_count);
        shape.add(communication.partners[index][port].empty() ? 0 : 1);
        shape.add(component.ports[port].protocol.value_or(Automaton{}));
    }
    for (const Communication::ActionUse& use : communication.uses[index]) {
        shape.add(use.is_solo ? 1 : 0);
    }
    return shape;
}

std::optional<Evidence> nonconformance(const Lts& protocol, const Lts& view, std::string port, const Effort& effort) {
    const std::optional<Witness> witness = difference(protocol, view, Equivalence::branching, effort);
    if (!witness) {
        return {};
    }
    return Evidence{.subject = std::move(port),
                    .reason = "Its protocol is not branching bisimilar to its view.",
                    .details = {to_string(*witness, "the protocol", "the view")}};
}

std::string offers_of(const Automaton& protocol, Index state, std::span<const Action> alphabet) {
    std::vector<std::string> names;
    for (const LocalMove& move : moves_from(protocol, state)) {
        names.push_back(move.action == silent ? "tau" : alphabet[move.action].name);
    }
    sort_distinct(names);
    return fmt::format("{} offers {}{}", protocol.states[state], names.empty() ? "nothing" : "",
                       fmt::join(names, ", "));
}

std::optional<Evidence> silent_step(const Automaton& minimal, std::span<const Action> alphabet, std::string port) {
    const Routes routes(minimal, minimal.initial);
    for (const Index state : routes.reached()) {
        const std::span<const LocalMove> moves = moves_from(minimal, state);
        if (!moves.empty() && moves.back().action == silent) {
            const Index target = moves.back().target;
            return Evidence{std::move(port),
                            fmt::format("Its minimal protocol has the step {} -tau-> {}: a choice that its partner "
                                        "does not see.",
                                        minimal.states[state], minimal.states[target]),
                            routes.to(state, alphabet),
                            {offers_of(minimal, state, alphabet), offers_of(minimal, target, alphabet)}};
        }
    }
    return {};
}

PortOutcomes check_port(Checks& checks, PortId id, const std::optional<LocalBehaviour>& local) {
    const Component& component = checks.system.components[id.component];
    const Port& port = checks.system.port(id);
    const std::string name = checks.system.name(id);
    PortOutcomes outcomes{.conformance = {.is_checked = !port.protocol || component.is_grey_box()}};
    if (!port.protocol && !local) {
        return outcomes;
    }
    checks.attempt([&] {
        const Effort effort = checks.behaviours.effort();
        const Lts protocol = port.protocol ? lts_of(*port.protocol, component, port) : view_of(*local, component, port);
        const Automaton& minimal = outcomes.minimal.emplace(minimal_protocol(protocol, component, port, effort));
        outcomes.silence = {true, silent_step(minimal, component.alphabet(port), name)};
        if (port.protocol && local) {
            outcomes.conformance = {true, nonconformance(protocol, view_of(*local, component, port), name, effort)};
        }
    });
    return outcomes;
}

ComponentOutcomes check_component(Checks& checks, Index index) {
    const Component& component = checks.system.components[index];
    ComponentOutcomes outcomes{.offers = {.is_checked = component.is_grey_box()}};
    // The views are this one behaviour with different actions hidden.
    std::optional<LocalBehaviour> local;
    if (!component.is_grey_box()) {
        checks.attempt([&] {
            outcomes.offers = {true,
                               partial_offer(checks.system, checks.proof.communication, index, checks.behaviours)};
            local = checks.behaviours.local(component);
        });
    }
    outcomes.ports = map_in_parallel(component.ports.size(), [&](std::size_t port) {
        return check_port(checks, {index, static_cast<Index>(port)}, local);
    });
    return outcomes;
}

void enter_component(Checks& checks, const std::vector<Index>& group, ComponentOutcomes outcomes, ShapeGroups& known) {
    const System& system = checks.system;
    Proof& proof = checks.proof;
    checks.enter(whole_offer, std::move(outcomes.offers), group,
                 [&](Index component) { return system.components[component].name; });
    std::vector<std::optional<Index>> protocols(outcomes.ports.size());
    for (Index port = 0; port < outcomes.ports.size(); ++port) {
        auto& [conformance, silence, minimal] = outcomes.ports[port];
        const auto name = [&](Index component) { return system.name(PortId{component, port}); };
        checks.enter(conform, std::move(conformance), group, name);
        checks.enter(tau_free, std::move(silence), group, name);
        if (minimal) {
            Shape shape;
            shape.add(*minimal);
            protocols[port] = known.add(std::move(shape), port);
            if (protocols[port] == proof.protocols.size()) {
                proof.protocols.push_back(std::move(*minimal));
            }
        }
    }
    for (const Index component : group) {
        proof.protocol_of[component] = protocols;
    }
}

void list_obligations(const System& system, const Communication& communication, Index index, Proof& proof) {
    const Component& box = system.components[index];
    std::vector<std::string> connected;
    std::vector<std::string> solo;
    for (Index port = 0; port < box.ports.size(); ++port) {
        proof.premises[conform].obligations.push_back(
            fmt::format("The view of {} through {} must be branching bisimilar to that port's protocol.", box.name,
                        box.ports[port].name));
        if (!communication.partners[index][port].empty()) {
            connected.push_back(box.ports[port].name);
        }
    }
    for (Index action = 0; action < box.actions.size(); ++action) {
        if (communication.uses[index][action].is_solo) {
            solo.push_back(box.actions[action].name);
        }
    }
    std::vector<std::string> ways;
    if (!solo.empty()) {
        ways.push_back(fmt::format("enable {}", fmt::join(solo, " or ")));
    }
    if (!connected.empty()) {
        ways.push_back(fmt::format("offer on {} all that it can offer there after steps of its other ports",
                                   fmt::join(connected, " or ")));
    }
    proof.premises[whole_offer].obligations.push_back(
        fmt::format("Every reachable state of {} must {}.", box.name, fmt::join(ways, ", or ")));
}

}  // namespace

std::size_t check_components(Checks& checks) {
    const System& system = checks.system;
    ShapeGroups shapes;
    for (Index component = 0; component < system.components.size(); ++component) {
        shapes.add(component_shape(system, checks.proof.communication, component), component);
        if (system.components[component].is_grey_box()) {
            list_obligations(system, checks.proof.communication, component, checks.proof);
        }
    }
    const std::vector<std::vector<Index>>& groups = shapes.groups;
    std::vector<ComponentOutcomes> outcomes =
        map_in_parallel(groups.size(), [&](std::size_t group) { return check_component(checks, groups[group][0]); });
    checks.proof.protocol_of.resize(system.components.size());
    ShapeGroups protocols;
    for (std::size_t group = 0; group < groups.size(); ++group) {
        enter_component(checks, groups[group], std::move(outcomes[group]), protocols);
    }
    return groups.size();
}

}  // namespace graft::interaction
