// The state space: drawn if it is small, and as states per depth and transitions per rule.

import { diagram, mark } from "page/diagram.js";
import { counted, fill, folded, h, key, note, number, svg } from "page/dom.js";
import { Frames } from "page/frames.js";
import { ruleCards } from "page/rule.js";
import { Viewport } from "page/viewport.js";
import { viewsOf } from "page/views.js";

const MOST_LABEL_CHARACTERS = 450;
const RADIUS = 13;

/** Draws a transition system. `decorate` is given the drawing, whose edges go by their transitions. */
export function systemView({ states, transitions }, decorate) {
  const depths = new Map(states.filter((state) => state.is_initial).map((state) => [state.number, 0]));
  for (const [state, depth] of depths) {
    for (const [from, , to] of transitions) if (from === state && !depths.has(to)) depths.set(to, depth + 1);
  }
  const isLabelled = transitions.reduce((sum, [, label]) => sum + label.length + 4, 0) <= MOST_LABEL_CHARACTERS;
  const perDepth = [];
  for (const depth of depths.values()) perDepth[depth] = (perDepth[depth] ?? 0) + 1;
  const isFlat = Math.max(...perDepth) > 2 * perDepth.length;
  const nodes = states.map(({ number: id }) => ({ id, width: 2 * RADIUS, height: 2 * RADIUS, round: true }));
  const edges = transitions.map((transition) => {
    const [from, label, to] = transition;
    return { id: transition, from, to, label: isLabelled ? label : "", upwards: depths.get(to) < depths.get(from) };
  });
  const viewport = new Viewport("tall");
  viewport
    .show(diagram(nodes, edges, `${isLabelled ? "" : "nodesep=0.12"} ${isFlat ? "ratio=0.6" : ""}`))
    .then((drawing) => {
      if (!drawing) return;
      for (const { number: id, is_initial, is_final, is_open, errors = [] } of states) {
        const group = fill(
          drawing.nodes.get(id),
          svg("title", [`state ${id}`, ...errors].join(": ")),
          svg("circle", { r: RADIUS }),
          is_final && svg("circle", { r: RADIUS - 3 }),
          svg("text", id),
        );
        mark(group, "state", is_initial && "initial", is_open && "open", errors.length > 0 && "error");
      }
      for (const [[, label], group] of drawing.edges) group.append(svg("title", label));
      decorate(drawing);
    });
  return viewport.element;
}

/** Equal transitions become one, whose label says how many they are. */
function merged(transitions) {
  const counts = new Map();
  for (const text of transitions.map((transition) => JSON.stringify(transition)))
    counts.set(text, (counts.get(text) ?? 0) + 1);
  return [...counts].map(([text, count]) => {
    const [from, label, to] = JSON.parse(text);
    return [from, count > 1 ? `${label} ×${count}` : label, to];
  });
}

function explorer(found) {
  const space = { ...found, transitions: merged(found.transitions) };
  const view = space.frames && viewsOf(new Frames(space.frames, false))[0];
  const [heading, exits] = [h("h4"), h("div.bindings")];
  const graph = systemView(space, (drawing) => {
    const select = (id) => {
      const frame = space.states.findIndex((state) => state.number === id);
      const { errors, is_open } = space.states[frame];
      for (const [other, group] of drawing.nodes) group.classList.toggle("matched", other === id);
      for (const [[from], group] of drawing.edges) mark(group, from === id ? "fired" : "static");
      fill(heading, [`State ${id}`, ...errors, ...(is_open ? ["not expanded"] : [])].join(" · "));
      fill(
        exits,
        space.transitions
          .filter(([from]) => from === id)
          .map(([, label, to]) => h("button.chip", { onclick: () => select(to) }, `${label} → ${to}`)),
      );
      view?.show(frame);
    };
    for (const [id, group] of drawing.nodes) group.addEventListener("click", () => select(id));
    select((space.states.find(({ errors }) => errors.length > 0) ?? space.states[0]).number);
  });
  return h(
    "div.explorer",
    h(
      "div.view",
      graph,
      h("div.legend", h("span", "Click a state to see it."), key("initial", "initial"), key("error", "error")),
    ),
    h("div.view", h("div.caption", heading, exits), view?.element ?? note("These states are too large for this page.")),
  );
}

function depthChart({ bars, depths_per_bar: span, depth }) {
  const most = Math.max(...bars);
  const title = (count, index) =>
    `depth ${index * span}${span > 1 ? ` to ${Math.min(depth, (index + 1) * span - 1)}` : ""}: ${counted(count, "state")}`;
  return h(
    "div",
    h("h3", span > 1 ? `States per ${number(span)} depths` : "States per depth"),
    h("div.axis", h("span", number(most))),
    h(
      "div.columns",
      bars.map((count, index) => h("div", { title: title(count, index), style: `height: ${(100 * count) / most}%` })),
    ),
    h("div.axis", h("span", "0"), h("span", number(depth))),
  );
}

function ruleChart(model) {
  const { fired, fired_count, unfired, uncounted, complete } = model.profile;
  const row = (name, count) => {
    const bar = [
      h("span.name", name),
      h("span.bar", h("span", { style: `width: ${count && (100 * count) / fired[0][1]}%` })),
      count ? h("span", number(count)) : h("span.never", complete ? "never fired" : "not yet fired"),
    ];
    return model.rules.some((rule) => rule.name === name) ? folded(bar, () => ruleCards(model, name)) : h("div", bar);
  };
  const omitted = fired_count - fired.length + unfired.count - unfired.names.length;
  return h(
    "div",
    h("h3", "Transitions per rule"),
    h(
      "div.bars",
      unfired.names.map((name) => row(name, 0)),
      fired.map(([name, count]) => row(name, count)),
    ),
    omitted > 0 &&
      note(`${counted(omitted, "more rule")} are not listed; of all, ${number(unfired.count)} did not fire.`),
    uncounted > 0 &&
      note(`A recipe counts as one rule. What recipes call (${counted(uncounted, "rule")}) is not counted by itself.`),
  );
}

export function stateSpace(model) {
  if (model.profile.bars.length === 0) return note("The search stopped before it had a state.");
  return [model.space && explorer(model.space), h("div.charts", depthChart(model.profile), ruleChart(model))];
}
