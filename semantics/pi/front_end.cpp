#include "semantics/pi/front_end.hpp"

#include "rules/check.hpp"
#include "semantics/pi/atoms.hpp"
#include "semantics/pi/command.hpp"
#include "semantics/pi/describe.hpp"
#include "semantics/pi/embedded.hpp"
#include "semantics/pi/modules.hpp"
#include "semantics/pi/start_graph.hpp"
#include "semantics/pi/text/reader.hpp"

namespace graft::pi {
namespace {

SourceFile semantics_source(const std::string& semantics, const std::filesystem::path& input) {
    if (std::optional<SourceFile> shipped = shipped_source(semantics)) {
        return std::move(*shipped);
    }
    if (!std::filesystem::exists(semantics)) {
        refuse_file(
            input, "'" + semantics + "' is no semantics for the pi-calculus; use early, late, ground or a .graft file");
    }
    return SourceFile::read(semantics);
}

LoadedModel load(const ModelRequest& request) {
    if (request.start.size() > 1) {
        refuse_file(request.input, "--start names one process here; only 'graft equiv' takes two");
    }
    LoadedModel model{.semantics = request.semantics.empty() ? "early" : request.semantics, .narrate = describe};
    std::vector roots{semantics_source(model.semantics, request.input)};
    if (!is_agent_grammar(read_rules(roots)) || model.semantics == "pi.agent") {
        refuse_file(request.input, "'" + model.semantics +
                                       "' is no semantics for one process; that imports pi.agent and adds input, as "
                                       "'graft semantics show early' does");
    }
    for (const std::filesystem::path& file : request.with) {
        roots.push_back(SourceFile::read(file));
    }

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
    if (std::vector<Diagnostic> errors = check_graph(start, model.grammar.types); !errors.empty()) {
        throw InputError(std::move(errors));
    }
    model.grammar.name = request.input.stem().string();
    model.grammar.start = std::move(start);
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

FrontEnd front_end() {
    return {
        .formats = {"pi"},
        .inputs = "pi-calculus agents in PiET's syntax (X.pi)",
        .reads = has_extension({".pi"}),
        .owns = is_agent_grammar,
        .load = load,
        .narrate = describe,
        .modules = shipped_modules(),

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
