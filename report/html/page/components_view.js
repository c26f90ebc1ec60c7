// An interaction system: each component's automaton, with its current state.

import { centredBox, diagram, mark, textWidth } from "page/diagram.js";
import { clipped, fill, h, key, svg } from "page/dom.js";

const MOST_STATES = 200;

export class ComponentsView {
  title = "Components";

  static suits(film) {
    const states = film.ofType("State");
    const isPlaced = (state) => film.get(state, "of") !== undefined && film.get(state, "name") !== undefined;
    return (
      film.isWhole &&
      film.ofType("Interaction").length > 0 &&
      states.length > 0 &&
      states.length <= MOST_STATES &&
      states.every(isPlaced)
    );
  }

  constructor(film) {
    this.film = film;
    this.board = h("div.components");
    this.element = h(
      "div.view",
      this.board,
      h(
        "div.legend",
        h("span"),
        key("current", "current"),
        film.isRun && [key("created", "just entered"), key("deleted", "just left")],
      ),
    );
  }

  #name = (node) => clipped(this.film.caption(node), 24);
  #size = (node) => ({ width: textWidth(this.#name(node), "bold") + 20, height: 24 });

  async #draw(component) {
    const { film } = this;
    const states = film.ofType("State").filter((state) => film.get(state, "of") === component);
    const edges = [
      ...film.all(component, "initially").map((to) => ({ from: component, to })),
      ...states.flatMap((from) => [
        ...film
          .all(from, "offers")
          .map((move) => ({ from, to: film.get(move, "to"), label: film.caption(film.get(move, "action")) })),
        ...film.all(from, "silently").map((to) => ({ from, to, label: "τ" })),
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
    const { film } = this;
    this.frame = frame;
    const groups = await (this.groups ??= Promise.all(
      film.ofType("Component").map((component) => this.#draw(component)),
    ));
    const fates = new Map();
    for (const [id, fate] of film.seek(this.frame).fates(film.edges)) {
      const [source, label, target] = film.edges.items[id];
      if (label === "current" || label === "at") fates.set(target ?? source, fate || "current");
    }
    for (const [node, group] of groups.flat())
      mark(group, "state", fates.get(node) ?? (film.get(node, "current") === null && "current"));
  }
}
