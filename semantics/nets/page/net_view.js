// A place/transition net, with its tokens.

import { centredBox, diagram, mark, textWidth } from "page/diagram.js";
import { clipped, fill, h, key, svg } from "page/dom.js";
import { Viewport } from "page/viewport.js";
import { stateViews } from "page/views.js";

const MOST_ARCS = 400;
const RADIUS = 15;
const DOTS = [
  [],
  [[0, 0]],
  [
    [-5, 0],
    [5, 0],
  ],
  [
    [0, -5],
    [-5, 4],
    [5, 4],
  ],
  [
    [-5, -5],
    [5, -5],
    [-5, 5],
    [5, 5],
  ],
];

class NetView {
  title = "Net";

  static suits(frames) {
    return frames.ofType("Place").length > 0 && frames.edges.items.some(([, label]) => label === "takes");
  }

  constructor(frames) {
    this.frames = frames;
    this.places = frames.ofType("Place");
    this.transitions = frames.ofType("Transition");
    this.arcs = this.transitions.flatMap((transition) =>
      frames.all(transition, "arcs").map((arc) => ({
        transition,
        place: frames.get(arc, "place"),
        takes: Number(frames.get(arc, "takes")),
        gives: Number(frames.get(arc, "gives")),
      })),
    );
    this.isDrawn =
      frames.isWhole && this.arcs.length <= MOST_ARCS && this.arcs.length > 0 && this.places.length <= MOST_ARCS;
    this.viewport = new Viewport();
    this.marking = h("div.marking");
    this.element = h(
      "div.view",
      this.viewport.element,
      !this.isDrawn && this.marking,
      h(
        "div.legend",
        h(
          "span",
          this.isDrawn
            ? ""
            : "The net is too large to draw; these are the transition that fired, and all marked places.",
        ),
        frames.isRun && [key("created", "gained tokens"), key("deleted", "lost tokens"), key("matched", "fired")],
      ),
    );
  }

  #name = (node) => clipped(this.frames.caption(node), 24);
  #transitionSize = (node) => ({ width: textWidth(this.#name(node)) + 14, height: 22 });

  #draw(places, transitions, arcs, settings) {
    const edges = arcs.flatMap(({ transition, place, takes, gives }) =>
      [
        [place, transition, takes],
        [transition, place, gives],
      ]
        .filter(([, , weight]) => weight > 0)
        .map(([from, to, weight]) => ({ id: { transition }, from, to, label: weight > 1 ? String(weight) : "" })),
    );
    const nodes = [
      ...places.map((id) => ({ id, width: 2 * RADIUS, height: 2 * RADIUS, round: true })),
      ...transitions.map((id) => ({ id, ...this.#transitionSize(id) })),
    ];
    return diagram(nodes, edges, settings);
  }

  /** Some transitions with their places. */
  #drawAround(transitions) {
    const arcs = this.arcs.filter(({ transition }) => transitions.includes(transition)).slice(0, MOST_ARCS);
    return this.#draw(
      [...new Set(arcs.map(({ place }) => place))],
      transitions,
      arcs,
      "rankdir=LR, ranksep=1, nodesep=0.3",
    );
  }

  /** Each place's tokens, and by how many they have just changed. */
  #tokens() {
    const tokens = new Map(
      this.places.map((place) => [place, { count: Number(this.frames.get(place, "tokens") ?? 0), change: 0 }]),
    );
    for (const [id, fate] of this.frames.fates(this.frames.edges)) {
      const [place, label, value] = this.frames.edges.items[id];
      if (label !== "tokens" || !tokens.has(place)) continue;
      if (fate !== "deleted") tokens.get(place).count = Number(value);
      if (fate) tokens.get(place).change += fate === "created" ? Number(value) : -Number(value);
    }
    return tokens;
  }

  /** `firing` is the rule application that led to this frame. */
  async show(frame, _match, firing) {
    this.frame = frame;
    this.frames.seek(frame);
    const tokens = this.#tokens();
    const fate = (change) => (change > 0 ? "created" : change < 0 ? "deleted" : "");
    if (!this.isDrawn) {
      const marked = [...tokens].filter(([, { count, change }]) => count || change);
      fill(
        this.marking,
        marked.map(([place, { count, change }]) =>
          h(`span.chip.${fate(change)}`, this.frames.caption(place), h("b", count)),
        ),
      );
    }
    const hasFired = (transition) => firing?.bindings.some(([, value]) => value === this.frames.name(transition));
    const transitions = this.isDrawn ? this.transitions : this.transitions.filter(hasFired);
    this.viewport.element.hidden = transitions.length === 0;
    const drawing = await this.viewport.show(
      this.isDrawn
        ? (this.drawing ??= this.#draw(
            this.places,
            transitions,
            this.arcs,
            'layout=neato, overlap=false, sep="+16", splines=true',
          ))
        : this.#drawAround(transitions),
    );
    if (!drawing || frame !== this.frame) return;
    for (const [place, { count, change }] of [...tokens].filter(([node]) => drawing.nodes.has(node))) {
      const dots =
        DOTS[count]?.map(([cx, cy]) => svg("circle.token", { cx, cy, r: 3.6 })) ?? svg("text.heading", count);
      mark(
        fill(
          drawing.nodes.get(place),
          svg("circle", { r: RADIUS }),
          dots,
          svg("text.aside", { y: RADIUS + 8 }, this.#name(place)),
        ),
        "place",
        fate(change),
      );
    }
    for (const transition of transitions) {
      const group = fill(
        drawing.nodes.get(transition),
        centredBox(this.#transitionSize(transition), 0),
        svg("text", this.#name(transition)),
      );
      mark(group, hasFired(transition) && "fired");
    }
    for (const [{ transition }, group] of drawing.edges) mark(group, hasFired(transition) ? "fired" : "static");
  }
}

stateViews.push(NetView);
