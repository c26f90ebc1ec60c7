#include "semantics/interaction/atoms.hpp"

#include <fmt/core.h>

#include <set>

namespace graft::interaction {

Words::Words(const System& system, const temporal::Question& question) {
    vocabulary.atoms_are = "local state (COMPONENT@STATE), action or condition";
    std::set<std::string> actions;
    for (const Component& component : system.components) {
        for (const Action& action : component.actions) {
            actions.insert(component.label(action));
        }
        for (const std::string& state : component.behaviour.states) {
            vocabulary.atom_names.push_back(component.name + '@' + state);
        }
    }
    auto steps = std::make_shared<std::map<std::string, temporal::StepNames, std::less<>>>();
    for (const Interaction& interaction : system.interactions) {
        temporal::StepNames& names = (*steps)[*actions.insert(system.name(interaction)).first];
        for (const auto [index, action] : interaction) {
            names.processes.push_back(system.components[index].name);
            names.actions.push_back(system.name(Member{index, action}));
        }
    }
    vocabulary.action_names.assign(actions.begin(), actions.end());
    vocabulary.name_step = [steps](std::string_view label) {
        const auto found = steps->find(label);
        return found != steps->end() ? found->second : temporal::StepNames{};
    };

    const std::set<std::string> states(vocabulary.atom_names.begin(), vocabulary.atom_names.end());
    for (const temporal::Atom& atom : question.atoms) {
        if (states.contains(atom.text)) {
            const auto mark = marks_.emplace(atom.text, marks_.size()).first->second;
            vocabulary.conditions[atom.text] = fmt::format("in_named_state_{}", mark);
        } else {
            names_interaction_ |= actions.contains(atom.text) || atom.text.find('*') != std::string::npos;
        }
    }
}

SourceFile Words::module() const {
    std::string text = "import interaction.system\ntype Atom { number: int, state: State }\n";
    for (std::size_t mark = 0; mark < marks_.size(); ++mark) {
        text += fmt::format(
            "condition in_named_state_{0} {{ :Atom {{ number = {0}, state = s: State }}; is_in(s.of, s) }}\n", mark);
    }
    return {"<atoms>", text};
}

void Words::mark(HostGraph& start) const {
    for (std::uint32_t node = 0; node < start.nodes.size(); ++node) {
        if (const auto mark = marks_.find(start.nodes[node].name);
            mark != marks_.end() && start.nodes[node].type == "State") {
            const NodeIndex atom = start.add_node("Atom");
            start.add_attribute(atom, "number", mark->second);
            start.add_edge(atom, "state", NodeIndex{node});
        }
    }
}

}  // namespace graft::interaction
