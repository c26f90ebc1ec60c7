// A state of a program in a declared syntax: a card for each node that rules change. Such a state is mostly a few
// pointers into a large syntax tree, which a graph shows badly.

import { clipped, fill, h } from "page/dom.js";

const MOST_CARDS = 200;
const MOST_FIELDS = 40;
/** A phrase of a program is named by its text and its place. */
const PLACE = / \((.*:\d+):[\d/]+\)$/;

export class NodesView {
  title = "Nodes";

  static suits = (frames) => [...frames.staticNodes].some((node) => PLACE.test(frames.name(node)));

  constructor(frames) {
    this.frames = frames;
    this.element = h("div.view.cards");
  }

  #field([id, fate]) {
    const { frames } = this;
    const [, label, target] = frames.edges.items[id];
    const name = typeof target === "number" && frames.name(target);
    const value = name ? ` → ${name.replace(PLACE, "")}` : target === null ? "" : ` = ${target}`;
    return h(`code.${fate}`, clipped(label + value, 80), name && PLACE.test(name) && h("small", name.match(PLACE)[1]));
  }

  show(frame, match) {
    const frames = this.frames.seek(frame);
    const nodeFates = frames.fates(frames.nodes);
    const fields = new Map([...nodeFates.keys()].map((node) => [node, []]));
    for (const edge of frames.fates(frames.edges)) {
      const [source] = frames.edges.items[edge[0]];
      (fields.get(source) ?? fields.set(source, []).get(source)).push(edge);
    }
    const matched = new Set(match?.bindings.map(([, value]) => value));
    const rank = (node) => `${frames.staticNodes.has(node) ? 0 : 1} ${frames.type(node)} ${frames.name(node)}`;
    const nodes = [...fields.keys()].sort((a, b) => rank(a).localeCompare(rank(b), "en", { numeric: true }));
    const card = (node) =>
      h(
        `div.card.${matched.has(frames.name(node)) ? "changed" : ""}`,
        h(
          "header",
          h(`b.${nodeFates.get(node) ?? ""}`, clipped(frames.name(node).replace(PLACE, ""), 60)),
          h("small", frames.type(node)),
        ),
        fields
          .get(node)
          .slice(0, MOST_FIELDS)
          .map((edge) => this.#field(edge)),
        fields.get(node).length > MOST_FIELDS && `and ${fields.get(node).length - MOST_FIELDS} more`,
      );
    fill(
      this.element,
      nodes.slice(0, MOST_CARDS).map(card),
      nodes.length > MOST_CARDS && `and ${nodes.length - MOST_CARDS} more`,
    );
  }
}
