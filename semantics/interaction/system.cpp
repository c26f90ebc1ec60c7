#include "semantics/interaction/system.hpp"

#include <utility>

#include "base/containers.hpp"

namespace graft::interaction {
namespace {

/// What is left of the interactions, where `image` gives each member's place in the smaller system.
std::vector<Interaction> cut_interactions(const System& system, const auto& image) {
    std::vector<Interaction> cuts;
    for (const Interaction& interaction : system.interactions) {
        Interaction cut;
        for (const Member member : interaction) {
            if (const std::optional<Member> kept = image(member)) {
                cut.push_back(*kept);
            }
        }
        if (!cut.empty()) {
            cuts.push_back(std::move(cut));
        }
    }
    sort_distinct(cuts);
    return cuts;
}

template <class Element>
std::optional<Index> position_in(std::span<const Element> sorted, Element element) {
    const auto found = std::ranges::lower_bound(sorted, element);
    return found != sorted.end() && *found == element ? std::optional<Index>(found - sorted.begin()) : std::nullopt;
}

}  // namespace

std::string System::name(PortId id) const {
    return components[id.component].name + ':' + port(id).name;
}

std::string System::name(Member member) const {
    const Component& component = components[member.component];
    return component.label(component.actions[member.action]);
}

std::string System::name(const Interaction& interaction) const {
    std::string text;
    for (const Member member : interaction) {
        text += (text.empty() ? "" : "|") + name(member);
    }
    return text;
}

System cut_to_components(const System& system, std::span<const Index> components) {
    System cut;
    for (const Index component : components) {
        cut.components.push_back(system.components[component]);
    }
    cut.interactions = cut_interactions(system, [&](Member member) {
        const std::optional<Index> position = position_in(components, member.component);
        return position ? std::optional(Member{*position, member.action}) : std::nullopt;
    });
    return cut;
}

Component as_component(const System& system, PortId port, Automaton protocol) {
    const Port& declared = system.port(port);
    Component component{system.name(port), {{declared.name, 0, declared.action_count}}, {}, std::move(protocol)};
    for (const Action& action : system.components[port.component].alphabet(declared)) {
        component.actions.push_back({action.name});
    }
    return component;
}

System cut_to_ports(const System& system, std::span<const PortId> ports, std::vector<Automaton> protocols) {
    System cut;
    for (std::size_t index = 0; index < ports.size(); ++index) {
        cut.components.push_back(as_component(system, ports[index], std::move(protocols[index])));
    }
    cut.interactions = cut_interactions(system, [&](Member member) {
        const PortId port = system.port_of(member);
        const std::optional<Index> position = position_in(ports, port);
        return position ? std::optional(Member{*position, member.action - system.port(port).first_action})
                        : std::nullopt;
    });
    return cut;
}

System view_through(const System& system, PortId port) {
    System view{{system.components[port.component]}, {}};
    std::vector<LocalMove>& moves = view.components.front().behaviour.moves;
    for (LocalMove& move : moves) {
        move.action = system.port(port).has(move.action) ? move.action : silent;
    }
    sort_distinct(moves);
    return view;
}

}  // namespace graft::interaction
