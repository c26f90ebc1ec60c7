#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/diagnostics.hpp"

namespace graft::interaction {

/// A position among the components, or among one component's ports, actions or states.
using Index = std::uint32_t;

/// The action of a silent move.
inline constexpr Index silent = UINT32_MAX;

struct LocalMove {
    Index source = 0;
    Index action = 0;
    Index target = 0;

    auto operator<=>(const LocalMove&) const = default;
};

/// A local behaviour or a protocol. Both lists are sorted and have no repeats.
struct Automaton {
    std::vector<std::string> states;
    std::vector<Index> initial;
    std::vector<LocalMove> moves;
};

struct Port {
    std::string name;
    /// The alphabet is a range of the component's actions.
    Index first_action = 0;
    Index action_count = 0;
    /// Its actions are counted from `first_action`.
    std::optional<Automaton> protocol;

    [[nodiscard]] bool has(Index action) const { return action - first_action < action_count; }
};

struct Action {
    std::string name;
    Index port = 0;
};

struct Component {
    std::string name;
    std::vector<Port> ports;
    std::vector<Action> actions;
    Automaton behaviour;
    Place place;  ///< Of a grey box.

    /// Whether it is given by its protocols alone.
    [[nodiscard]] bool is_grey_box() const { return behaviour.initial.empty(); }
    [[nodiscard]] std::span<const Action> alphabet(const Port& port) const {
        return std::span(actions).subspan(port.first_action, port.action_count);
    }
    /// `buffer.get`, also where the component stands for the port `buffer:left`.
    [[nodiscard]] std::string label(const Action& action) const {
        return name.substr(0, name.find(':')) + '.' + action.name;
    }
};

struct Member {
    Index component = 0;
    Index action = 0;

    auto operator<=>(const Member&) const = default;
};

/// Sorted.
using Interaction = std::vector<Member>;

struct PortId {
    Index component = 0;
    Index port = 0;

    auto operator<=>(const PortId&) const = default;
};

struct System {
    std::vector<Component> components;
    std::vector<Interaction> interactions;  ///< Sorted, with no repeats.

    [[nodiscard]] const Port& port(PortId id) const { return components[id.component].ports[id.port]; }
    [[nodiscard]] PortId port_of(Member member) const {
        return {member.component, components[member.component].actions[member.action].port};
    }

    /// `buffer:left`
    [[nodiscard]] std::string name(PortId id) const;
    /// `buffer.get`
    [[nodiscard]] std::string name(Member member) const;
    /// `source.put|buffer.get`
    [[nodiscard]] std::string name(const Interaction& interaction) const;
};

/// The components, which are sorted, with the interactions cut down to them.
System cut_to_components(const System& system, std::span<const Index> components);

/// A port as a component of its own that follows `protocol`.
Component as_component(const System& system, PortId port, Automaton protocol);

/// The ports, which are sorted, as components that follow `protocols`, with the interactions cut down to them.
System cut_to_ports(const System& system, std::span<const PortId> ports, std::vector<Automaton> protocols);

/// The port's component alone, with the moves of its other ports silent.
System view_through(const System& system, PortId port);

}  // namespace graft::interaction
