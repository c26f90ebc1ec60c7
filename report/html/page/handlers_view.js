// A SCOOP configuration: handlers with their stacks and inboxes, and who waits for whom.

import { centredBox, diagram, mark, textWidth } from "page/diagram.js";
import { fill, h, listed, note, svg } from "page/dom.js";
import { Viewport } from "page/viewport.js";

const MOST_ITEMS = 6;

export const handlersIn = (film) =>
  [...film.cards.present]
    .map((id) => film.cards.items[id])
    .sort((left, right) => left.name.localeCompare(right.name, "en", { numeric: true }));

/** The edges `{from, to, phrase, isOnCycle}` of the waits-for graph. */
export function waitsAmong(handlers) {
  const waitsOf = new Map(handlers.map(({ name, waits }) => [name, waits]));
  const leadsTo = (start, goal) => {
    const seen = new Set([start]);
    for (const name of seen) for (const { handler } of waitsOf.get(name) ?? []) seen.add(handler);
    return seen.has(goal);
  };
  return handlers.flatMap(({ name: from, waits }) =>
    waits.map(({ handler: to, phrase }) => ({ from, to, phrase, isOnCycle: leadsTo(to, from) })),
  );
}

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

export class HandlersView {
  title = "Handlers";

  static suits = (film) => film.cards.items.length > 0;

  constructor(film) {
    this.film = film;
    this.cards = h("div.handlers");
    this.viewport = new Viewport();
    this.waits = h("div.waits", h("h4", "Waits-for cycle"), this.viewport.element);
    this.element = h("div.view", this.cards, this.waits);
  }

  show(frame) {
    const { film } = this;
    const handlers = handlersIn(film.seek(frame));
    const changed = new Set(
      [...film.fates(film.cards)].filter(([, fate]) => fate === "created").map(([id]) => film.cards.items[id]),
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
  }
}
