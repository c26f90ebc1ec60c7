// A SCOOP configuration: handlers with their stacks and inboxes, and who waits for whom.

import { centredBox, diagram, mark, textWidth } from "page/diagram.js";
import { fill, h, listed, note, svg } from "page/dom.js";
import { processesIn, waitsAmong } from "page/frames.js";
import { Viewport } from "page/viewport.js";
import { stateViews } from "page/views.js";

const MOST_ITEMS = 6;

const few = (items, show) => [
  items.slice(0, MOST_ITEMS).map(show),
  items.length > MOST_ITEMS && h("span.more", `+${items.length - MOST_ITEMS}`),
];

function inboxItem({ is_subqueue, owner, requests }) {
  const chips = few(requests, (name) => h("span.chip", name));
  return is_subqueue ? h(`span.subqueue.${owner && "open"}`, h("small", owner || "closed"), chips) : chips;
}

function card(handler, waits, hasChanged) {
  const own = waits.filter(({ from }) => from === handler.name);
  const isAsleep = handler.watches.length > 0;
  const isDeadlocked = own.some(({ isOnCycle }) => isOnCycle);
  const status = isDeadlocked
    ? "deadlocked"
    : isAsleep
      ? "asleep"
      : own.length > 0
        ? "waiting"
        : handler.stack.length > 0
          ? "running"
          : "idle";
  const row = (title, content) => h("div.row", h("span", title), h("div", content));
  return h(
    `div.handler.${status}.${hasChanged ? "changed" : ""}`,
    h("header", h("b", handler.name), h("span.status", status)),
    handler.stack.length > 0 &&
      row(
        "stack",
        few(handler.stack, ({ routine, place }) => h("div.frame", routine, h("small", place))),
      ),
    handler.inbox.length > 0 && row("inbox", few(handler.inbox, inboxItem)),
    handler.locked_by && row("lock", handler.locked_by),
    handler.fields.length > 0 &&
      row(
        "fields",
        h(
          "small",
          few(handler.fields, (field) => h("span.field", field)),
        ),
      ),
    isAsleep && h("p", `sleeps until ${listed(handler.watches, "disjunction")} changes`),
    own.map(({ phrase }) => h("p", phrase)),
  );
}

async function cycleDiagram(waits) {
  const names = [...new Set(waits.flatMap(({ from, to }) => [from, to]))];
  const size = (name) => ({ width: textWidth(name, "bold") + 18, height: 26 });
  const reason = ({ phrase, to }) =>
    phrase.slice(0, -to.length).replace(/^waits for (the )?|,? (held by|from|of) $/g, "");
  const drawing = await diagram(
    names.map((id) => ({ id, ...size(id) })),
    waits.map((wait) => ({ id: wait, ...wait, label: reason(wait) })),
    "rankdir=LR",
  );
  for (const [name, group] of drawing.nodes) fill(group, centredBox(size(name)), svg("text.heading", name));
  for (const group of [...drawing.nodes.values(), ...drawing.edges.values()]) mark(group, "error");
  return drawing;
}

class HandlersView {
  title = "Handlers";

  static suits = (frames) => frames.processes.items.some(({ inbox }) => inbox);

  constructor(frames) {
    this.frames = frames;
    this.cards = h("div.handlers");
    this.viewport = new Viewport();
    this.waits = h("div.waits", h("h4", "Waits-for cycle"), this.viewport.element);
    this.element = h("div.view", this.cards, this.waits);
    new ResizeObserver(() => this.#reveal()).observe(this.cards);
  }

  show(frame) {
    const { frames } = this;
    const handlers = processesIn(frames.seek(frame));
    const changed = new Set(
      [...frames.fates(frames.processes)]
        .filter(([, fate]) => fate === "created")
        .map(([id]) => frames.processes.items[id]),
    );
    const waits = waitsAmong(handlers);
    fill(
      this.cards,
      handlers.map((handler) => card(handler, waits, changed.has(handler))),
      handlers.length === 0 && note("There is no handler."),
    );
    const cycle = waits.filter(({ isOnCycle }) => isOnCycle);
    this.waits.hidden = cycle.length === 0;
    if (cycle.length > 0) this.viewport.show(cycleDiagram(cycle));
    this.#reveal();
  }

  /** Scrolls to a handler that is deadlocked, or else has changed, unless one is in view. */
  #reveal() {
    const { cards } = this;
    const wanted = [...cards.querySelectorAll(cards.querySelector(".deadlocked") ? ".deadlocked" : ".changed")];
    const isInView = ({ offsetTop, offsetHeight }) =>
      offsetTop >= cards.scrollTop && offsetTop + offsetHeight <= cards.scrollTop + cards.clientHeight;
    if (wanted.length > 0 && !wanted.some(isInView)) cards.scrollTop = wanted[0].offsetTop - 6;
  }
}

stateViews.push(HandlersView);
