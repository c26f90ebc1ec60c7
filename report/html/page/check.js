import { badge, counted, h, listed, note, section, table, tabs } from "page/dom.js";
import { errorSections, figures, outcomeSection, runHeadline, whyStopped } from "page/explore.js";
import { Frames, processesIn } from "page/frames.js";
import { Player } from "page/player.js";

const titleOf = ({ name, formula }) => name || formula;
const outcome = ({ holds }) =>
  holds === null ? badge("unknown", "no verdict") : holds ? badge("clean", "holds") : badge("finding", "violated");

function shape({ length, cycle_start: prefix }, { end }) {
  if (end === "divergence") return `${counted(length, "step")}, and then a step that never ends.`;
  if (prefix === undefined) return `${counted(length, "step")}; it does not matter how the run goes on.`;
  if (prefix === length) return `${counted(length, "step")} to a state with no step, which repeats for ever.`;
  const cycle = `cycle of ${counted(length - prefix, "step")} that repeats for ever, up to isomorphism.`;
  return prefix === 0 ? `A ${cycle}` : `${counted(prefix, "step")}, and then a ${cycle}`;
}

/** Names the processes that a cycle leaves waiting, unless the check has been fair to them. */
function unfairness({ cycle_start: prefix, length, steps, first_step, frames }, { weak_processes, strong_processes }) {
  if (!(first_step <= prefix && prefix < length) || weak_processes || strong_processes) return null;
  const movers = (some) => some.flatMap(({ lines }) => lines.map(({ who }) => who));
  const inCycle = new Set(movers(steps.slice(prefix + 1 - first_step)));
  const last = frames && new Frames(frames);
  const described = last ? processesIn(last.seek(last.length - 1)) : [];
  const alive = described.length > 0 ? described.filter(({ place }) => place).map(({ name }) => name) : movers(steps);
  const idle = [...new Set(alive)].filter((name) => name && !inCycle.has(name));
  if (idle.length === 0) return null;
  const [moves, it] = idle.length > 1 ? ["move", "one of them"] : ["moves", "it"];
  return note(
    h("b", `${listed(idle)} never ${moves} in this cycle. `),
    `If ${it} could move all along, the cycle is unfair, and --fair-processes rules it out.`,
  );
}

function evidence(property, model, run, fairness) {
  return [
    h("h3", property.holds ? "Witness of" : "Counterexample to", h("code", titleOf(property))),
    note(shape(run, property.counterexample ?? property.witness)),
    !property.holds && unfairness(run, fairness),
    new Player(model, run).element,
  ];
}

function headline(report) {
  const { holds, properties, errors } = report;
  if (holds === null) return "No verdict";
  if (errors.length > 0) return runHeadline(report);
  if (properties.length === 0) return "No error";
  const deciding = properties.filter((property) => property.holds === holds);
  if (deciding.length === 1) return `${holds ? "Holds" : "Violated"}: ${titleOf(deciding[0])}`;
  return holds
    ? `All ${properties.length} properties hold`
    : `${deciding.length} of ${properties.length} properties are violated`;
}

export function check({ report, models: [model] }) {
  const { properties } = report;
  // A search for a formula also notes errors that do not bear on it. Only the others have a run.
  const errors = report.errors.filter(({ rule }) => model.runs.some((run) => run.error === rule));
  const shown = [...properties.filter(({ holds }) => !holds), ...properties.filter(({ holds }) => holds)]
    .map((property) => [property, model.runs.find(({ subject }) => subject === titleOf(property))])
    .filter(([, run]) => run);
  const isCut = report.holds === null || properties.some(({ holds }) => holds === null);
  const searched = report.reduced
    ? "States that cannot change the verdict were left out."
    : "Every state was explored.";
  return {
    headline: headline({ ...report, errors }),
    summary: isCut
      ? `The search stopped ${whyStopped(report)}.`
      : report.complete
        ? searched
        : "The search ended as soon as the verdict was known.",
    aside: figures([
      [report.states, "states"],
      [report.transitions, "transitions"],
      ...(report.hunted_states > 0 ? [[report.hunted_states, "hunted states"]] : []),
    ]),
    sections: [
      properties.length > 0 &&
        (properties.length > 1 || isCut || errors.length > 0 || properties[0].name) &&
        section(
          "Properties",
          table(
            ["", "logic", ""],
            properties.map((property) => [
              h("code", [property.name, property.formula].filter(Boolean).join(": ")),
              property.logic.toUpperCase(),
              outcome(property),
            ]),
          ),
        ),
      shown.length > 0 &&
        section(
          "Runs",
          tabs(
            shown.map(([property, run]) => [titleOf(property), () => evidence(property, model, run, report.fairness)]),
          ),
        ),
      outcomeSection([report], [model]),
      errorSections({ errors }, model),
    ],
  };
}
