import { badge, counted, h, listed, note, number, omission, section, table, tabs } from "page/dom.js";
import { explanation, Player } from "page/player.js";
import { stateSpace } from "page/space.js";

const STOPS = {
  first_error: "at the first error",
  interrupted: "when it was interrupted",
  unbounded: "since there are infinitely many states",
  unsupported: "where the model needs something that graft does not support",
  only_hunted: "without being complete, as it only hunted for errors",
  observer: "on request",
  call_depth: "where the calls of a 'def' nest too deep",
  recipe_steps: "at the limit --max-recipe-steps",
};

export const whyStopped = ({ stop_reason: reason }) => STOPS[reason] ?? `at the limit --${reason.replace("_", "-")}`;

export const deadEnds = ({ ended_by_error: count, name }) =>
  count > 0 &&
  ` An error rule ends the run in ${counted(count, "state")}${name ? ` of ${name}` : ""}; such a state counts as dead.`;

export const figures = (pairs) =>
  h(
    "div.figures",
    pairs.map(([value, name]) => h("div", h("b", number(value)), h("span", name))),
  );

/** Each outcome against each result, with those that only some have first, and the runs to some of them. */
export function outcomeSection(results, models) {
  if (!results.some(({ outcomes }) => outcomes)) return null;
  const has = ({ outcomes = [] }, text) => outcomes.includes(text);
  const cell = (result, text) => {
    if (has(result, text)) return "yes";
    return result.complete && !result.outcomes_count ? badge("finding", "no") : badge("unknown", "unknown");
  };
  const texts = [...new Set(results.flatMap(({ outcomes = [] }) => outcomes))];
  const isShared = (text) => results.every((result) => has(result, text));
  const rows = texts
    .sort((left, right) => isShared(left) - isShared(right))
    .map((text) => [h("code", text), ...results.map((result) => cell(result, text))]);
  const runs = models.flatMap((model) =>
    model.runs
      .filter(({ subject, error }) => !error && subject.startsWith("outcome "))
      .map((run) => [
        run.subject,
        () => [
          h("h3", `A run to the ${run.subject}`, model.semantics && ` under ${model.semantics}`),
          new Player(model, run).element,
        ],
      ]),
  );
  return section(
    "Outcomes",
    table(["", ...results.map(({ semantics }) => semantics || "reachable")], rows),
    results.map((result) => omission(result, "outcomes")),
    tabs(runs),
  );
}

export function errorSections(result, model) {
  const part = (error) => {
    // With --traces, a rule has several entries, each with its run.
    const position = result.errors.filter(({ rule }) => rule === error.rule).indexOf(error);
    const run = model.runs.filter(({ subject }) => subject === error.rule)[position];
    return [
      note(
        `${error.rule}, in ${counted(error.states, "state")}.`,
        run && ` The ${error.shortest ? "shortest " : ""}trace has ${counted(run.length, "step")}.`,
      ),
      run
        ? [explanation(run), new Player(model, run).element]
        : note(error.message, " There is no room for its trace on this page."),
    ];
  };
  return [
    result.errors.length > 0 && section("Trace", tabs(result.errors.map((error) => [error.rule, () => part(error)]))),
    section("State space", stateSpace(model)),
  ];
}

export function runHeadline(result) {
  if (result.errors.length > 0) return `Found ${listed(new Set(result.errors.map(({ rule }) => rule)))}`;
  if (!result.complete) return "No verdict";
  return result.error_rules.length > 0 ? "No error" : "Every state was explored";
}

export function runSummary(result) {
  if (!result.complete)
    return `The search stopped ${whyStopped(result)}; ${result.errors.length > 0 ? "other errors" : "an error"} may lie beyond.`;
  if (result.errors.length > 0) return "Every state was explored.";
  const rules = result.error_rules;
  if (rules.length === 0) return "The grammar has no error rules.";
  return rules.length > 10
    ? "No error rule matches a reachable state."
    : `No reachable state has ${listed(rules, "disjunction")}.`;
}

export function explore({ report, models: [model] }) {
  const counts = [
    [report.states, "states"],
    [report.transitions, "transitions"],
    [report.depth, "depth"],
    [report.final_states, "final states"],
    [report.error_states, "error states"],
  ];
  return {
    headline: runHeadline(report),
    summary: [
      runSummary(report),
      report.unchecked_claims.length > 0 && ` Left to graft check: ${listed(report.unchecked_claims)}.`,
    ],
    aside: figures(report.complete ? counts : [...counts, [report.open_states, "unexplored"]]),
    sections: [outcomeSection([report], [model]), errorSections(report, model)],
  };
}
