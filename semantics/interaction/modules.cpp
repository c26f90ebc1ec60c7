#include "semantics/interaction/modules.hpp"

#include "rules/reader.hpp"
#include "semantics/interaction/embedded.hpp"

namespace graft::interaction {

const std::vector<RuleModule>& shipped_modules() {
    const auto shipped = [](std::string_view name, std::string_view summary, std::string_view alias = "") {
        return RuleModule{name, alias, summary, embedded(std::string(name) + ".graft")};
    };
    static const std::vector modules{
        shipped("interaction.global", "interaction systems: one rule fires an interaction of any arity", "interaction"),
        shipped("interaction.ports", "the product of port protocols, which also have silent steps"),
        shipped("interaction.view", "one component, seen through a port"),
        shipped("interaction.system", "the types of an interaction system's graph, its initial states, and deadlock"),
        shipped("interaction.pointers", "a smaller mark on the current states of large components"),
    };
    return modules;
}

std::optional<SourceFile> shipped_source(const std::string& name) {
    return module_source(shipped_modules(), name);
}

Grammar read_rules(std::vector<SourceFile> roots, bool with_pointers) {
    if (with_pointers) {
        roots.push_back(shipped_source("interaction.pointers").value());
    }
    return read_modules(roots, {.resolver = shipped_source}).grammar;
}

bool is_interaction_grammar(const Grammar& grammar) {
    return declares_field(grammar, "Component", "initially") && declares_field(grammar, "State", "silently") &&
           declares_field(grammar, "Interaction", "joins");
}

}  // namespace graft::interaction
