import { badge, counted, h, note, section, table, tabs } from "page/dom.js";
import { deadEnds, figures, whyStopped } from "page/explore.js";
import { Player } from "page/player.js";
import { stateSpace } from "page/space.js";

const titleOf = ({ name, formula }) => name || formula;
const outcome = ({ holds }) =>
  holds === null ? badge("unknown", "no verdict") : holds ? badge("clean", "holds") : badge("finding", "violated");

function shape({ length, cycle_start: prefix }) {
  if (prefix === undefined) return `${counted(length, "step")}; it does not matter how the run goes on.`;
  if (prefix === length) return `${counted(length, "step")} to a state with no step, which repeats for ever.`;
  return `${counted(prefix, "step")}, and then a cycle of ${counted(length - prefix, "step")} that repeats for ever, up to isomorphism.`;
}

function evidence(property, model, run) {
  return [
    h("h3", property.holds ? "Witness of" : "Counterexample to", h("code", titleOf(property))),
    note(shape(run)),
    new Player(model, run).element,
  ];
}

function headline({ holds, properties }) {
  if (holds === null) return "No verdict";
  const deciding = properties.filter((property) => property.holds === holds);
  if (deciding.length === 1) return `${holds ? "Holds" : "Violated"}: ${titleOf(deciding[0])}`;
  return holds
    ? `All ${properties.length} properties hold`
    : `${deciding.length} of ${properties.length} properties are violated`;
}

export function check({ report, models: [model] }) {
  const { properties } = report;
  const shown = [...properties.filter(({ holds }) => !holds), ...properties.filter(({ holds }) => holds)]
    .map((property) => [property, model.runs.find(({ subject }) => subject === titleOf(property))])
    .filter(([, run]) => run);
  const searched = report.complete ? "Every state was explored." : "The search ended when every property was decided.";
  return {
    headline: headline(report),
    summary: [
      properties.some(({ holds }) => holds === null) ? `The search stopped ${whyStopped(report)}.` : searched,
      deadEnds(report),
    ],
    aside: figures([
      [report.states, "states"],
      [report.transitions, "transitions"],
    ]),
    sections: [
      (properties.length > 1 || report.holds === null || properties[0].name) &&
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
          tabs(shown.map(([property, run]) => [titleOf(property), () => evidence(property, model, run)])),
        ),
      section("State space", stateSpace(model)),
    ],
  };
}
