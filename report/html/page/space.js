// The state space: drawn if it is small, and as states per depth and transitions per rule.

import { diagram, mark } from "page/diagram.js";
import { counted, fill, folded, h, keepingFocus, key, note, number, svg, switcher } from "page/dom.js";
import { Frames } from "page/frames.js";
import { ruleCards } from "page/rule.js";
import { Viewport } from "page/viewport.js";
import { failureTests, viewsOf } from "page/views.js";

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

/** Equal transitions become one, whose label says how many they are. Each keeps its match and its first position. */
function merged(transitions) {
  const groups = new Map();
  transitions.forEach(([from, label, to, match], position) => {
    const text = JSON.stringify([from, label, to]);
    groups.set(text, {
      from,
      label,
      to,
      match,
      position,
      ...groups.get(text),
      count: (groups.get(text)?.count ?? 0) + 1,
    });
  });
  return [...groups.values()];
}

const stateTitle = (name, { errors, is_open }) => [name, ...errors, ...(is_open ? ["not expanded"] : [])].join(" · ");

function explorer(model) {
  const { states, frames, step_frames } = model.space;
  const stateFrames = frames && new Frames(frames, false);
  const stepFrames = step_frames && new Frames(step_frames);
  const [stateView, stepView] = [stateFrames, stepFrames].map((each) => each && viewsOf(each)[0]);
  const steps = merged(model.space.transitions);
  const labelOf = ({ label, count }) => (stepFrames?.translated(label) ?? label) + (count > 1 ? ` ×${count}` : "");
  const [heading, exits, stage, rule] = [h("h4"), h("div.bindings", { tabindex: -1 }), h("div.view"), h("div")];
  const history = [];
  let drawing;

  /** With a `step`, shows what that makes of its source. That is the state `id` up to the names of nodes. */
  function show({ id, step }) {
    const frame = states.findIndex((state) => state.number === id);
    const stepFrame = step && stepFrames && 2 * step.position + 1;
    const isRenamed = stepFrame && stepFrames.seek(stepFrame).spelling() !== stateFrames.seek(frame).spelling();
    for (const [other, group] of drawing?.nodes ?? []) group.classList.toggle("matched", other === id);
    for (const [[from], group] of drawing?.edges ?? []) mark(group, from === id ? "fired" : "static");
    const name = step
      ? `After ${labelOf(step)}: state ${id}${isRenamed ? ", with its nodes renamed" : ""}`
      : `State ${id}`;
    fill(heading, stateTitle(name, states[frame]));
    const chip = (title, onclick) => h("button.chip", { onclick }, title);
    keepingFocus(exits, exits, () =>
      fill(
        exits,
        isRenamed
          ? chip(`Go on from state ${id}`, () => go({ id }))
          : steps
              .filter(({ from }) => from === id)
              .map((next) => chip(`${labelOf(next)} → ${next.to}`, () => go({ id: next.to, step: next }))),
        history.length > 1 && h("button.back", { onclick: () => (history.pop(), show(history.at(-1))) }, "← Back"),
      ),
    );
    const view = stepFrame ? stepView : stateView;
    fill(stage, view?.element ?? note("These states are too large for this page."));
    stepFrame ? view.show(stepFrame, step.match, step.match) : view?.show(frame);
    fill(rule, step?.match && ruleCards(model, step.match.rule));
  }
  function go(place) {
    history.push(place);
    show(place);
  }

  const transitions = steps.map((step) => [step.from, labelOf(step), step.to]);
  const graph = systemView({ states, transitions }, (drawn) => {
    drawing = drawn;
    for (const [id, group] of drawing.nodes) group.addEventListener("click", () => go({ id }));
    show(history.at(-1));
  });
  go({ id: (states.find(({ errors }) => errors.length > 0) ?? states[0]).number });
  const legend = h(
    "div.legend",
    h("span", "Click a state to see it."),
    key("initial", "initial"),
    key("error", "error"),
  );
  const panels = h("div.pair", h("div.view", graph, legend), h("div.view", h("div.caption", heading, exits), stage));
  return h("div.explorer", panels, rule);
}

/** The start and some final states of a state space that is too large to draw. */
function samples({ states, frames }) {
  const view = frames && viewsOf(new Frames(frames, false))[0];
  const titleOf = (state) =>
    stateTitle(state.is_initial ? "Start" : `Final after ${counted(state.depth, "step")}`, state);
  const finals = states.length - 1;
  return [
    note(
      "The state space is not drawn, as it has more than 150 states or 500 transitions, or was not searched to its end. Here is its start",
      finals > 0 && `, and ${counted(finals, "final state")} that random runs reached`,
      ". To see any state, run ",
      h("code.option", "graft simulate --browser"),
      ".",
    ),
    view &&
      h(
        "div.samples.panel",
        h(
          "div.caption",
          switcher(states.map(titleOf), (frame) => view.show(frame)),
        ),
        view.element,
      ),
  ];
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
    const isFailure = model.rules.some((rule) => rule.name === name && failureTests.some((test) => test(rule)));
    const never = isFailure
      ? h("small", complete ? "never fails" : "not yet failed")
      : h("span.never", complete ? "never fired" : "not yet fired");
    const bar = [
      h("span.name", name),
      h("span.bar", h("span", { style: `width: ${count && (100 * count) / fired[0][1]}%` })),
      count ? h("span", number(count)) : never,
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
  const states = model.space && (model.space.is_whole ? explorer(model) : samples(model.space));
  return [states, h("div.charts", depthChart(model.profile), ruleChart(model))];
}
