#include "semantics/pi/front_end.hpp"

#include "semantics/pi/start_graph.hpp"
#include "semantics/pi/text/reader.hpp"

namespace graft::pi {
namespace {

LoadedModel load(const ModelRequest& request) {
    if (request.start.size() > 1) {
        refuse_file(request.input, "--start names one process here; only 'graft equiv' takes two");
    }
    LoadedModel model{.semantics = request.semantics.empty() ? "early" : request.semantics, .narrate = describe};
    std::vector roots{library().semantics(model.semantics, "semantics for one process")};
    if (!is_agent_grammar(read_rules(roots))) {
        refuse_file(request.input, "'" + model.semantics +
                                       "' is no semantics for one process; that imports pi.agent and adds input, as "
                                       "'graft semantics show early' does");
    }
    library().add_sources(request.with, roots);

    HostGraph start;
    if (request.start_graph) {
        start = *request.start_graph;
    } else {
        const Program program = read_program(SourceFile::read(request.input), request.start);
        start = agent_graph(program);
        if (program.subjects.size() > 1) {
            model.assumptions.emplace_back("the process is the left one of the test; --start names another",
                                           Assumption::Kind::selection);
        }
        if (request.check) {
            roots.push_back(define_atoms(*request.check, program, start, model.vocabulary));
        }
    }
    model.grammar = read_rules(roots, request.assignments);
    set_start_graph(model.grammar, std::move(start));
    model.grammar.name = request.input.stem().string();
    if (model.semantics == "ground" || model.semantics == "pi.ground") {
        model.assumptions.emplace_back("every input receives a new name", Assumption::Kind::environment);
    } else {
        model.how_to_shrink = "--semantics ground receives only new names, and has far fewer states";
    }
    if (request.observe) {
        model.assumptions.emplace_back("labels do not tell new names apart; 'graft equiv X.pi' alone does");
    }
    return model;
}

}  // namespace

const ModuleLibrary& library() {
    static const ModuleLibrary modules(
        embedded, {
                      {"pi.early", "the pi-calculus: an input receives any name", "early"},
                      {"pi.late", "the pi-calculus: an input binds a name, and the next step instantiates it", "late"},
                      {"pi.ground", "the pi-calculus: an input receives a new name", "ground"},
                      {"pi.agent", "the silent steps and outputs of one process, and deadlock"},
                      {"pi.terms", "processes as graphs, what a thread can do, and structural congruence"},
                      {"pi.game", "the game of strong ground bisimilarity, which the other games extend"},
                      {"pi.game.weak", "the defender may take silent steps"},
                      {"pi.game.early", "the attacker names what is received before the defender answers"},
                      {"pi.game.late", "the attacker names what is received after the defender has answered"},
                      {"pi.game.congruence", "the attacker starts with a substitution"},
                      {"pi.game.identity", "a shortcut: a process is equivalent to itself"},
                      {"pi.game.cancel", "shortcuts that cancel equivalent parallel components"},
                  });
    return modules;
}

Grammar read_rules(const std::vector<SourceFile>& roots, const std::vector<Assignment>& assignments) {
    std::map<std::string, std::string> overrides;
    for (const Assignment& assignment : assignments) {
        overrides[assignment.name] = assignment.value;
    }
    Reading reading = library().read(roots, std::move(overrides));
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

FrontEnd front_end() {
    return {
        .formats = {"pi"},
        .inputs = "pi-calculus agents in PiET's syntax (X.pi)",
        .reads = has_extension({".pi"}),
        .owns = is_agent_grammar,
        .load = load,
        .narrate = describe,
        .modules = library().modules(),
        .page = {{"pi.js", "pi.css"}, embedded},
        .commands = {test_command()},
        .help = {{"equiv",
                  R"(A .pi file alone is a test of two processes, or of the two that --start names. RELATION is then:
  strong-X, weak-X       with X one of ground, early, late, early-congruence, late-congruence
  all                    those ten (default)
  FILE.graft             a game of your own
)",
                  "  graft equiv examples/pi/handover.pi --under weak-late\n"}}};
}

}  // namespace graft::pi
