import { mark } from "page/diagram.js";
import { counted, h, note, number, omission, section, table } from "page/dom.js";
import { deadEnds, whyStopped } from "page/explore.js";
import { systemView } from "page/space.js";

/** What is true of `one` and not of `other`. */
export function witnessOf(witness, one, other) {
  const chips = (labels) => labels.map((label) => h("span.chip", label));
  if (witness.formula)
    return [h("p", `${one} satisfies this formula, and ${other} does not:`), h("pre", witness.formula)];
  const trace = [
    h("div.word", witness.trace.length > 0 ? chips(witness.trace) : h("em", "the empty trace")),
    omission(witness, "trace"),
  ];
  if (!witness.refused) return [h("p", `A shortest trace that ${one} has and ${other} lacks:`), trace];
  return [
    h("p", "After this shortest trace:"),
    trace,
    h("p", `${one} can stop and refuse all of these, and ${other} cannot:`),
    h("div.bindings", chips(witness.refused)),
  ];
}

/** The transitions that spell the longest prefix of the trace that the system has, and the states where they end. */
function follow({ states, transitions }, trace, skipsSilentSteps) {
  const close = (paths) => {
    for (const [state, path] of skipsSilentSteps ? paths : []) {
      for (const move of transitions)
        if (move[0] === state && move[1] === "tau" && !paths.has(move[2])) paths.set(move[2], [...path, move]);
    }
    return paths;
  };
  let paths = close(new Map(states.filter((state) => state.is_initial).map((state) => [state.number, []])));
  let length = 0;
  for (const label of trace) {
    const moves = transitions.filter(([from, own]) => own === label && paths.has(from));
    if (moves.length === 0) break;
    paths = close(new Map(moves.map((move) => [move[2], [...paths.get(move[0]), move]])));
    ++length;
  }
  return { length, ends: paths, taken: new Set([...paths.values()].flat()) };
}

function side(system, { name, states }, { witness, under }) {
  if (!system) return h("div", h("h3", name), note(`With ${counted(states, "state")} found, it is not drawn.`));
  const way = witness?.trace && follow(system, witness.trace, under !== "trace");
  const view = systemView(system, (drawing) => {
    for (const [move, group] of drawing.edges) mark(group, way && (way.taken.has(move) ? "fired" : "static"));
    for (const [state, group] of drawing.nodes) group.classList.toggle("matched", Boolean(way?.ends.has(state)));
  });
  return h(
    "div",
    h("h3", name),
    h(
      "div.view",
      view,
      way &&
        h(
          "div.legend",
          h("span.key.matched", `follows ${way.length} of the trace's ${counted(witness.trace.length, "step")}`),
        ),
    ),
  );
}

export function equiv({ report, systems }) {
  const relation = "included" in report ? "included" : "equivalent";
  const answer = report[relation];
  const names = report.inputs.map(({ name }) => name);
  const [one, other] = report.witness?.side === "right" ? [names[1], names[0]] : names;
  const count = (input, key) => number(input[key]) + (input.complete ? "" : "+");
  return {
    headline:
      answer === null
        ? "No verdict"
        : `${answer ? relation[0].toUpperCase() + relation.slice(1) : `Not ${relation}`} under ${report.under}`,
    summary: [
      answer === null ? `The check stopped ${whyStopped(report)}.` : `Observing ${report.observed}.`,
      report.inputs.map(deadEnds),
    ],
    aside: table(
      ["", "states", "transitions"],
      report.inputs.map((input) => [input.name, count(input, "states"), count(input, "transitions")]),
    ),
    sections: [
      report.witness && section("How they differ", witnessOf(report.witness, one, other)),
      section(
        "Transition systems",
        h(
          "div.pair",
          systems.map((system, index) => side(system, report.inputs[index], report)),
        ),
      ),
    ],
  };
}
