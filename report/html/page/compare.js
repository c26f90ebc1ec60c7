import { badge, counted, h, listed, note, number, omission, section, table, tabs } from "page/dom.js";
import { witnessOf } from "page/equiv.js";
import { deadEnds, outcomeSection, whyStopped } from "page/explore.js";
import { explanation, sideBySide } from "page/player.js";
import { stateSpace } from "page/space.js";

const errorOf = (result, rule) => result.errors.find((error) => error.rule === rule);

/** In the user's order, which JavaScript does not keep for names that are numbers. */
const resultsOf = (report, models) => models.map(({ semantics }) => report.results[semantics]);

function rulesFound(report) {
  const all = Object.values(report.results).flatMap(({ errors }) => errors);
  return [...new Set([...report.discrepancies.filter((each) => !("outcome" in each)), ...all].map(({ rule }) => rule))];
}

function outcome(result, rule) {
  const error = errorOf(result, rule);
  if (error) return [badge("finding", "found"), h("small", `in ${counted(error.states, "state")}`)];
  return result.complete ? badge("clean", "none") : badge("unknown", "unknown");
}

function errorTable(report, results) {
  const count = (key) => [key, ...results.map((result) => number(result[key]) + (result.complete ? "" : "+"))];
  return table(
    ["", ...results.map(({ semantics }) => semantics)],
    [
      ...rulesFound(report).map((rule) => [rule, ...results.map((result) => outcome(result, rule))]),
      count("states"),
      count("transitions"),
    ],
  );
}

const runTo = (model, rule) => model.runs.find(({ subject }) => subject === rule);

function column(model, result, rule, models) {
  const run = runTo(model, rule);
  const heading = [h("h3", model.semantics, outcome(result, rule))];
  if (run?.imitates) {
    const original = runTo(
      models.find(({ semantics }) => semantics === run.imitates),
      rule,
    );
    heading.push(
      note(
        `No run reaches ${rule}. In this one, each step is the enabled one most like the step under ${run.imitates}. `,
        run.length < original?.length && h("b", `Nothing like step ${number(run.length + 1)} is enabled.`),
      ),
    );
  } else if (run) {
    heading.push(explanation(run));
  } else if (errorOf(result, rule)) {
    heading.push(note("There is no room for its trace on this page."));
  } else {
    heading.push(note(result.complete ? `No run reaches ${rule}.` : `The search stopped ${whyStopped(result)}.`));
  }
  return { model, run, heading };
}

function runs(report, models, rule) {
  const places = report.differing_places.filter((place) => place.rule === rule);
  return [
    places.length > 0 &&
      table(
        ["Matches at", "under", "not under"],
        places.map((place) => [place.message, listed(place.matched_under), listed(place.not_under)]),
      ),
    sideBySide(models.map((model) => column(model, report.results[model.semantics], rule, models))),
  ];
}

function behaviour({ behaviour: inclusions, observation }) {
  const line = (inclusion) => {
    const { left, right, included } = inclusion;
    if (included === false) return witnessOf(inclusion, left, right);
    return h(
      "p",
      included
        ? `All that ${left} allows, ${right} allows too.`
        : `It is unknown whether ${right} allows all that ${left} does.`,
    );
  };
  return section(
    "Behaviour",
    note(`Under ${observation.under}, observing ${observation.observed}.`, observation.inputs.map(deadEnds)),
    inclusions.map(line),
  );
}

function sections(report, models) {
  const rules = rulesFound(report);
  return [
    rules.length > 0 &&
      section("Runs side by side", tabs(rules.map((rule) => [rule, () => runs(report, models, rule)]))),
    outcomeSection(resultsOf(report, models), models),
    report.behaviour && behaviour(report),
    section("State spaces", tabs(models.map((model) => [model.semantics, () => stateSpace(model)]))),
  ];
}

function headline(report) {
  const [first, ...others] = report.discrepancies;
  if (!first)
    return (
      { discrepancy: "The semantics allow different behaviour", unknown: "No verdict" }[report.verdict] ??
      "No discrepancy"
    );
  if (others.length > 0)
    return `The semantics disagree on ${listed(new Set(report.discrepancies.map((each) => ("outcome" in each ? "outcomes" : each.rule))))}`;
  const subject = "outcome" in first ? `The outcome ${first.outcome}` : first.rule;
  return `${subject} is reachable under ${listed(first.matched_under)}, but not under ${listed(first.not_under, "disjunction")}`;
}

function summary(report, results) {
  const stopped = results.filter(({ complete }) => !complete);
  return [
    ...stopped.map((result) => `The search under ${result.semantics} stopped ${whyStopped(result)}.`),
    stopped.length === 0 && "Every state was explored.",
    report.shared_errors.length > 0 && `Reachable under every semantics: ${listed(report.shared_errors)}.`,
    report.verdict === "unknown" && stopped.length === 0 && "See the report as text for why there is no verdict.",
  ]
    .filter(Boolean)
    .join(" ");
}

function matrix({ report, models, verdict }) {
  const modelsOf = ({ input }) => models.filter((model) => model.input === input);
  const cell = ({ errors, complete }) => [
    errors.map(({ rule }) => badge("finding", rule)),
    complete ? errors.length === 0 && badge("clean", "none") : badge("unknown", "stopped"),
  ];
  const rows = report.comparisons.map((row) => [
    row.input,
    ...resultsOf(row, modelsOf(row)).map(cell),
    row.verdict === "discrepancy" ? h("b", row.verdict) : row.verdict,
  ]);
  const differing = report.comparisons.filter((row) => row.verdict === "discrepancy");
  const parts = [...new Set([...differing, ...report.comparisons])].map((row) => [
    row.input,
    () => [h("h3", headline(row)), sections(row, modelsOf(row))],
  ]);
  return {
    headline: { clean: "No discrepancy", finding: "The semantics disagree", unknown: "No verdict" }[verdict],
    summary: `A discrepancy in ${differing.length} of ${counted(rows.length, "input")}.`,
    sections: [
      section(
        "Reachable errors",
        table(["", ...modelsOf(report.comparisons[0]).map(({ semantics }) => semantics), ""], rows),
        omission(report, "comparisons"),
      ),
      section("By input", tabs(parts)),
    ],
  };
}

export function compare(data) {
  const { report, models } = data;
  if (report.comparisons) return matrix(data);
  const results = resultsOf(report, models);
  return {
    headline: headline(report),
    summary: summary(report, results),
    aside: errorTable(report, results),
    sections: sections(report, models),
  };
}
