#include "cli/options/help.hpp"

#include <map>

#include "engine/options.hpp"
#include "report/text.hpp"
#include "workbench/load/front_ends.hpp"
#include "workbench/load/input_kind.hpp"

namespace graft::cli::help {
namespace {

std::string inputs() {
    std::string text = "INPUT is one of:\n";
    for (const std::string& kind : input_kinds()) {
        text += "  " + kind + '\n';
    }
    return text + '\n';
}

std::string optimisations() {
    std::vector<Row> rows;
    rows.reserve(optimisation_switches.size());
    for (const OptimisationSwitch& optimisation : optimisation_switches) {
        rows.push_back({std::string(optimisation.name), std::string(optimisation.meaning)});
    }
    return "--without changes no verdict. It takes all, or one of:\n" + aligned({rows, 2}) + '\n';
}

std::string relations() {
    return R"(RELATION is one of (tau is silent, and so is i in a .aut file):
  strong                 bisimilarity that sees silent steps
  branching              bisimilarity that skips the silent steps that decide nothing
  divergence-branching   the same, but it sees silent steps that go on for ever
  weak                   bisimilarity that skips all silent steps
  trace, weak-trace      the same sequences of labels, with or without the silent ones
  failures               the same weak traces, and after each the same refusals

)";
}

/// Both parts are whole lines.
struct Footer {
    std::string text;
    std::string examples;
};

std::map<std::string, Footer> general_footers() {
    return {
        {"",
         {R"(Exit status:
  0   complete, and nothing is wrong
  1   a finding: an error rule matched, a property is violated, the semantics disagree, or two inputs are not equivalent
  2   bad input or usage
  3   no verdict: a limit was reached, or there was nothing to compare
)",
          R"(  graft explore examples/philosophers.graft
  graft COMMAND --help
)"}},
        {"explore",
         {inputs() + R"(--out writes, by extension:
  .gxl .aut .dot   the state space, as it is found
  .gst             the first final or error state; with # in the name, each of them, by number
  .json .txt       the report

)" + optimisations(),
          R"(  graft explore examples/philosophers.graft --out states.dot
  graft explore grammar.gps --start large --error-rule raise_error --json
)"}},
        {"compare",
         {inputs() + R"(A discrepancy is an error or outcome that is reachable under one semantics and, after a complete
search, not under another. --timeout is for all searches together. Several inputs give a matrix.
)",
          R"(  graft compare model.graft --semantics old.graft,new.graft --behaviour --show send,receive
  graft compare start.gst --semantics old.gps,new.gps --error-rule raise_error
  graft compare --search --semantics examples/litmus/sc.graft,examples/litmus/tso.graft
)"}},
        {"test",
         {"A 'test' declaration states results, errors or outcomes; see docs/testing.md.\n",
          "  graft test examples/actors\n"}},
        {"check",
         {inputs() + R"(Formulas, from the tightest operators to the loosest:
  ! X F G   Y Z O H    not; next, eventually, always; previously (strong, weak), once, so far
  U W R S              until, weak until, release, since
  &   |   ->   <->
CTL puts A or E before each future operator: AG EF f, A[f U g].

An atom is a condition, an enabled rule such as eat or eat(kant, _), what the input's language
offers, or $start, $dead, $final and $error. An action is a rule, a recipe or a label:
eat is one action, and eat(*) one for each argument.
)",
          R"(  graft check examples/philosophers.graft
  graft check examples/temporal/peterson.graft --ltl 'G (at(asked0) -> F at(critical0))' --weak-fair '*'
  graft check examples/philosophers.graft --ctl 'AG EF $final'
)"}},
        {"modelchecker",
         {R"(Formulas are in GROOVE's syntax, and may stand before or after the grammar. -g is accepted before GRAMMAR.
The exit status is 1 if a formula is violated.
)",
          R"(  graft modelchecker -ctl 'AG !eat' -ltl 'F $final' ferryman.gps
)"}},
        {"equiv",
         {inputs() + relations(),
          R"(  graft equiv examples/buffer/cells.graft examples/buffer/queue.aut --hide pass --under branching
  graft equiv implementation.aut specification.aut --under failures --included
)"}},
        {"reduce",
         {inputs() + relations(),
          R"(  graft reduce examples/buffer/cells.graft --hide pass --under branching --out small.dot
)"}},
        {"simulate",
         {inputs() + "Without --browser, --random or --replay, it reads commands from standard input:\n" + console() +
              R"(
With a saved trace, give the input and the model options that it was made with.
)",
          R"(  graft simulate examples/philosophers.graft
  graft simulate examples/philosophers.graft --browser
  graft simulate examples/philosophers.graft --random 100 --seed 1 --out run.json
  graft simulate examples/philosophers.graft --replay run.json --out last.dot
)"}},
        {"explain",
         {inputs() + R"(It shows the largest partial match and what fails, or else what keeps the rule from its turn:
a priority, the control program, or a recipe that cannot finish. The status is 0 if the rule
applies, and 1 if not.

With --against, it shows the smallest graph on which the two rules interfere. The status is then
0 if they always commute, 1 if not, and 3 if it finds neither.
)",
          R"(  graft explain examples/philosophers.graft eat
  graft explain examples/philosophers.graft take_left p=kant --after run.json
  graft explain examples/philosophers.graft take_left --against take_right --out pair.svg
)"}},
        {"convert",
         {inputs() + R"(SVG needs Graphviz's program dot.
)",
          R"(  graft convert grammar.gps --out grammar.graft
  graft convert examples/philosophers.graft --rules --out '#.svg'
)"}},
        {"semantics", {"", R"()"}},
        {"generator",
         {R"(STRATEGY (default: the grammar's explorationStrategy, or bfs):
  bfs[:N], dfs[:N]           breadth or depth first, to depth N if that is not 0
  linear, random             follow one path, by the first or by a random step
  uptorule:bfs->[!]RULE      do not expand states that RULE matches (or, with !, does not);
                             with => expand them but not their successors; also dfs, and bfs3 for a depth
  cnbound:N                  do not expand states with more than N nodes
  cebound:LABEL>N,...        do not expand states that exceed all of these numbers of edges
  state                      expand the start state only
  ltl:FORMULA                search for a counterexample to an LTL formula
  hunt                       with -a inv:RULE, look for such a state far from the start, as graft check does

ACCEPTOR (default: the grammar's, or final):
  final, any, none           final states, all states, no states
  inv:[!]RULE                states that RULE matches (or does not)
  ruleapp:RULE               states with a transition by RULE
  formula:F                  states where F holds: rule names with !, &, |, -> and brackets
  cycle                      with ltl: the states of the counterexample
)",
          R"(  graft generator -s dfs -a final -r 1 -f 'result-#.gst' grammar.gps start
)"}},
    };
}

}  // namespace

std::string footer(const std::string& command) {
    auto [text, examples] = general_footers()[command];
    for (const FrontEnd& language : front_ends()) {
        for (const LanguageHelp& more : language.help) {
            text += more.command == command ? more.text : "";
            examples += more.command == command ? more.examples : "";
        }
    }
    text.erase(text.find_last_not_of('\n') + 1);
    return examples.empty()
               ? text
               : text + (text.empty() ? "" : "\n\n") + "Examples:\n" + examples.substr(0, examples.size() - 1);
}

std::string console() {
    return R"(  N, take STEP         take a step, by its number, label or rule
  steps [all]          list the enabled steps
  into STEP            apply only the first rule of a recipe
  out                  finish the recipe that is under way
  undo [N]             take back steps
  restart [N]          go back to the start, or to the Nth initial state
  random [N]           take steps at random, until an error or a dead end
  seed N               fix the random choices
  show [WHAT]          print the graph: a node, the nodes of a type, or all
  change               print what the last step deleted and created
  trace                print the steps so far
  explain RULE [X=V]   say why a rule does not apply here
  save FILE            write the trace (.json) or the graph, as --out does
  load FILE            go to the end of a saved trace
  help, quit
)";
}

std::optional<std::string> groove_usage(const std::string& command) {
    if (command == "generator") {
        return "graft generator [-s STRATEGY] [-a ACCEPTOR] [-r N] [-o FILE] [-f FILE] [OPTIONS] GRAMMAR [START...]";
    }
    if (command == "modelchecker") {
        return "graft modelchecker [-ctl FORMULA]... [-ltl FORMULA]... [OPTIONS] GRAMMAR [START...]";
    }
    return {};
}

}  // namespace graft::cli::help
