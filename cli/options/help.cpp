#include "cli/options/help.hpp"

#include "workbench/load/load.hpp"
#include "engine/options.hpp"
#include "report/text.hpp"

namespace graft::cli::help {
namespace {

std::string inputs() {
    std::string text = "INPUT is one of:\n";
    for (const std::string_view kind : input_kinds()) {
        text += "  " + std::string(kind) + '\n';
    }
    return text + '\n';
}

std::string optimisations() {
    std::vector<Row> rows;
    rows.reserve(optimisation_switches.size());
    for (const OptimisationSwitch& optimisation : optimisation_switches) {
        rows.push_back({std::string(optimisation.name), std::string(optimisation.meaning)});
    }
    return "--without takes all, or one of:\n" + aligned({rows, 2}) + '\n';
}

std::string relations() {
    return R"(RELATION is one of (tau and i are silent):
  strong                 bisimilarity that sees silent steps
  branching              bisimilarity that skips the silent steps that decide nothing
  divergence-branching   the same, but it sees silent steps that go on for ever
  weak                   bisimilarity that skips all silent steps
  trace, weak-trace      the same sequences of labels, with or without the silent ones
  failures               the same weak traces, and after each the same refusals

)";
}

}  // namespace

std::string program() {
    return R"(Exit status:
  0   complete, and nothing is wrong
  1   a finding: an error rule matched, a property is violated, the semantics disagree, or two inputs are not equivalent
  2   bad input or usage
  3   no verdict: a limit was reached, or there was nothing to compare

Try:
  graft explore examples/philosophers.graft
  graft compare examples/scoop/lazy_philosophers --semantics rq,qoq
  graft COMMAND --help)";
}

std::string explore() {
    return inputs() + R"(--out writes, by extension:
  .gxl .aut .dot   the state space, as it is found
  .gst             the first final or error state; with # in the name, each of them, by number
  .json .txt       the report

)" + optimisations() +
           R"(Examples:
  graft explore examples/philosophers.graft --out states.dot
  graft explore examples/scoop/lazy_philosophers --semantics rq --first
  graft explore grammar.gps --start large --error-rule raise_error --json)";
}

std::string compare() {
    return inputs() + R"(A discrepancy is an error that is reachable under one semantics and, after a complete
search, not under another. --timeout is for all searches together. Several inputs give a matrix.
For SCOOP, --observe takes calls (default), output, labels, rules, and names of features.

Examples:
  graft compare examples/scoop/lazy_philosophers --semantics rq,qoq
  graft compare examples/scoop/*/ --semantics rq,qoq,dscoop
  graft compare program --semantics qoq,my_queue.graft --with starvation.graft
  graft compare model.graft --semantics old.graft,new.graft --behaviour --show send,receive
  graft compare start.gst --semantics old.gps,new.gps --error-rule raise_error)";
}

std::string check() {
    return inputs() + R"(Formulas, from the tightest operators to the loosest:
  ! X F G   Y Z O H    not; next, eventually, always; previously (strong, weak), once, so far
  U W R S              until, weak until, release, since
  &   |   ->   <->
CTL puts A or E before each future operator: AG EF f, A[f U g].

An atom is a condition, an enabled rule such as eat or eat(kant, _), a place, COMPONENT@STATE, or a
Promela expression; also $start, $dead, $final and $error. An action is a rule, a recipe or a label:
eat is one action, and eat(*) one for each argument.

Examples:
  graft check examples/temporal/peterson.graft --ltl 'G (at(asked0) -> F at(critical0))' --weak-fair '*'
  graft check examples/philosophers.graft --ctl 'AG EF $final')";
}

std::string modelchecker() {
    return R"(Formulas are in GROOVE's syntax, and may stand before or after the grammar. -g is accepted before GRAMMAR.
The exit status is 1 if a formula is violated.

Example:
  graft modelchecker -ctl 'AG !eat' -ltl 'F $final' ferryman.gps)";
}

std::string equiv() {
    return inputs() + relations() +
           R"(A .pi file alone is a test of two processes, or of the two that --start names. RELATION is then:
  strong-X, weak-X       with X one of ground, early, late, early-congruence, late-congruence
  all                    those ten (default)
  FILE.graft             a game of your own

Examples:
  graft equiv examples/pi/handover.pi --under weak-late
  graft equiv examples/buffer/cells.graft examples/buffer/queue.aut --hide pass --under branching
  graft equiv implementation.aut specification.aut --under failures --included)";
}

std::string reduce() {
    return inputs() + relations() + R"(Example:
  graft reduce examples/buffer/cells.graft --hide pass --under branching --out small.dot)";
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

std::string simulate() {
    return inputs() + "Without --random or --replay, it reads commands from standard input:\n" + console() + R"(
With a saved trace, give the input and the model options that it was made with.

Examples:
  graft simulate examples/philosophers.graft
  graft simulate examples/philosophers.graft --random 100 --seed 1 --out run.json
  graft simulate examples/philosophers.graft --replay run.json --out last.dot)";
}

std::string explain() {
    return inputs() + R"(It shows the largest partial match and what fails, or else what keeps the rule from its turn:
a priority, the control program, or a recipe that cannot finish. The status is 0 if the rule
applies, and 1 if not.

Examples:
  graft explain examples/philosophers.graft eat
  graft explain examples/philosophers.graft take_left p=kant --after run.json)";
}

std::string ports() {
    return R"(It checks six premises, each on one component or two ports. If all hold, the system has no
deadlock (exit 0). A failed premise is not a deadlock (exit 3). With --fallback, the search
then decides (exit 0 or 1).

--out writes, by extension:
  .is          the system without loops, with a minimal protocol for each port that had none
  .dot         both communication graphs
  .json .txt   the report

Examples:
  graft ports examples/interaction/conveyor.is --set n=1000
  graft ports examples/interaction/round_table.is --fallback --out graphs.dot)";
}

std::string convert() {
    return inputs() + R"(Examples:
  graft convert grammar.gps --out grammar.graft
  graft convert examples/scoop/lazy_philosophers --semantics rq --out philosophers.gps
  graft convert examples/scoop/lazy_philosophers --out start.gst
  graft convert examples/philosophers.graft --rules --out '#.svg'

SVG needs Graphviz's program dot.)";
}

std::string semantics() {
    return R"(Example:
  graft semantics show rq > my_queue.graft
  graft compare examples/scoop/order_preserved --semantics rq,my_queue.graft)";
}

std::string generator() {
    return R"(STRATEGY (default: the grammar's explorationStrategy, or bfs):
  bfs[:N], dfs[:N]           breadth or depth first, to depth N if that is not 0
  linear, random             follow one path, by the first or by a random step
  uptorule:bfs->[!]RULE      do not expand states that RULE matches (or, with !, does not);
                             with => expand them but not their successors; also dfs, and bfs3 for a depth
  cnbound:N                  do not expand states with more than N nodes
  cebound:LABEL>N,...        do not expand states that exceed all of these numbers of edges
  state                      expand the start state only
  ltl:FORMULA                search for a counterexample to an LTL formula

ACCEPTOR (default: the grammar's, or final):
  final, any, none           final states, all states, no states
  inv:[!]RULE                states that RULE matches (or does not)
  ruleapp:RULE               states with a transition by RULE
  formula:F                  states where F holds: rule names with !, &, |, -> and brackets
  cycle                      with ltl: the states of the counterexample

Example:
  graft generator -s dfs -a final -r 1 -f 'result-#.gst' grammar.gps start)";
}

}  // namespace graft::cli::help
