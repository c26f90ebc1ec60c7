#include "semantics/pi/modules.hpp"

#include "semantics/pi/embedded.hpp"

namespace graft::pi {

const std::vector<RuleModule>& shipped_modules() {
    const auto shipped = [](std::string_view name, std::string_view summary, std::string_view alias = "") {
        return RuleModule{name, alias, summary, embedded(std::string(name) + ".graft")};
    };
    static const std::vector modules{
        shipped("pi.early", "the pi-calculus: an input receives any name", "early"),
        shipped("pi.late", "the pi-calculus: an input binds a name, and the next step instantiates it", "late"),
        shipped("pi.ground", "the pi-calculus: an input receives a new name", "ground"),
        shipped("pi.agent", "the silent steps and outputs of one process, and deadlock"),
        shipped("pi.terms", "processes as graphs, what a thread can do, and structural congruence"),
        shipped("pi.game", "the game of strong ground bisimilarity, which the other games extend"),
        shipped("pi.game.weak", "the defender may take silent steps"),
        shipped("pi.game.early", "the attacker names what is received before the defender answers"),
        shipped("pi.game.late", "the attacker names what is received after the defender has answered"),
        shipped("pi.game.congruence", "the attacker starts with a substitution"),
        shipped("pi.game.identity", "a shortcut: a process is equivalent to itself"),
        shipped("pi.game.cancel", "shortcuts that cancel equivalent parallel components"),
    };
    return modules;
}

std::optional<SourceFile> shipped_source(const std::string& name) {
    return module_source(shipped_modules(), name);
}

Grammar read_rules(const std::vector<SourceFile>& roots, const std::vector<Assignment>& assignments) {
    ReadOptions options{.resolver = shipped_source};
    for (const Assignment& assignment : assignments) {
        options.overrides[assignment.name] = assignment.value;
    }
    Reading reading = read_modules(roots, options);
    for (const Assignment& assignment : assignments) {
        if (assignment.appends || !reading.used_overrides.contains(assignment.name)) {
            throw InputError({}, "--set: there is no param or setting '" + assignment.name +
                                     (assignment.appends ? "+'" : "'") +
                                     did_you_mean(assignment.name, reading.overridable));
        }
    }
    return std::move(reading.grammar);
}

bool is_agent_grammar(const Grammar& grammar) {
    return declares_field(grammar, "Sequential", "spellings") && declares_field(grammar, "Name", "spelling");
}

bool is_game_grammar(const Grammar& grammar) {
    return declares_field(grammar, "Sequential", "spellings") && declares_field(grammar, "Challenge", "defender");
}

}  // namespace graft::pi
