// An interaction system: each component's automaton, with its current state.

import { centredBox, diagram, mark, textWidth } from "page/diagram.js";
import { clipped, fill, h, key, svg } from "page/dom.js";
import { hasGraphviz } from "page/graphviz.js";
import { stateViews } from "page/views.js";

const MOST_STATES = 200;

class ComponentsView {
  title = "Components";

  static suits(frames) {
    const states = frames.ofType("State");
    const isPlaced = (state) => frames.get(state, "of") !== undefined && frames.get(state, "name") !== undefined;
    return (
      hasGraphviz &&
      frames.isWhole &&
      frames.ofType("Interaction").length > 0 &&
      states.length > 0 &&
      states.length <= MOST_STATES &&
      states.every(isPlaced)
    );
  }

  constructor(frames) {
    this.frames = frames;
    this.board = h("div.components");
    this.element = h(
      "div.view",
      this.board,
      h(
        "div.legend",
        h("span"),
        key("current", "current"),
        frames.isRun && [key("created", "just entered"), key("deleted", "just left")],
      ),
    );
  }

  #name = (node) => clipped(this.frames.caption(node), 24);
  #size = (node) => ({ width: textWidth(this.#name(node), "bold") + 20, height: 24 });

  async #draw(component) {
    const { frames } = this;
    const states = frames.ofType("State").filter((state) => frames.get(state, "of") === component);
    const edges = [
      ...frames.all(component, "initially").map((to) => ({ from: component, to })),
      ...states.flatMap((from) => [
        ...frames
          .all(from, "offers")
          .map((move) => ({ from, to: frames.get(move, "to"), label: frames.caption(frames.get(move, "action")) })),
        ...frames.all(from, "silently").map((to) => ({ from, to, label: "τ" })),
      ]),
    ];
    const nodes = [component, ...states].map((id) => ({ id, ...this.#size(id) }));
    const {
      element,
      width,
      height,
      nodes: groups,
    } = await diagram(
      nodes,
      edges.map((edge, id) => ({ id, ...edge })),
      "ranksep=0.2",
    );
    for (const [node, group] of groups) {
      fill(
        group,
        node !== component && centredBox(this.#size(node), 12),
        svg(node === component ? "text.heading" : "text", this.#name(node)),
      );
    }
    this.board.append(fill(element, { width, height }, [...element.children]));
    return [...groups];
  }

  async show(frame) {
    const { frames } = this;
    this.frame = frame;
    const groups = await (this.groups ??= Promise.all(
      frames.ofType("Component").map((component) => this.#draw(component)),
    ));
    const fates = new Map();
    for (const [id, fate] of frames.seek(this.frame).fates(frames.edges)) {
      const [source, label, target] = frames.edges.items[id];
      if (label === "current" || label === "at") fates.set(target ?? source, fate || "current");
    }
    for (const [node, group] of groups.flat())
      mark(group, "state", fates.get(node) ?? (frames.get(node, "current") === null && "current"));
  }
}

stateViews.push(ComponentsView);
