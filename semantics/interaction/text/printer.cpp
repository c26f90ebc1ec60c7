#include <fmt/core.h>

#include "semantics/interaction/text/text.hpp"

namespace graft::interaction {
namespace {

std::string print_automaton(const Automaton& automaton, std::span<const Action> actions, std::string_view indent) {
    std::string text;
    for (const Index state : automaton.initial) {
        text += fmt::format("{}init {}\n", indent, automaton.states[state]);
    }
    for (const LocalMove& move : automaton.moves) {
        text += fmt::format("{}{} -{}-> {}\n", indent, automaton.states[move.source],
                            move.action == silent ? "tau" : actions[move.action].name, automaton.states[move.target]);
    }
    return text;
}

std::string print_component(const Component& component) {
    std::string ports;
    std::string protocols;
    for (const Port& port : component.ports) {
        const std::span<const Action> alphabet = component.alphabet(port);
        ports += fmt::format("  port {} {{", port.name);
        for (const Action& action : alphabet) {
            ports += fmt::format(" {}{}", action.name, &action == &alphabet.back() ? " }\n" : ",");
        }
        if (port.protocol) {
            protocols +=
                fmt::format("  protocol {} {{\n{}  }}\n", port.name, print_automaton(*port.protocol, alphabet, "    "));
        }
    }
    return fmt::format("component {} {{\n{}{}{}}}\n\n", component.name, ports,
                       print_automaton(component.behaviour, component.actions, "  "), protocols);
}

}  // namespace

std::string print_system(const System& system) {
    std::string text;
    for (const Component& component : system.components) {
        text += print_component(component);
    }
    for (const Interaction& interaction : system.interactions) {
        text += "interaction {";
        for (const Member& member : interaction) {
            text += fmt::format(" {}{}", system.name(member), &member == &interaction.back() ? " }\n" : ",");
        }
    }
    return text;
}

}  // namespace graft::interaction
