// The page of `graft simulate --browser`. workbench/live/live_simulator.cpp answers its messages.

import { mark } from "page/diagram.js";
import { assumption, badge, counted, fill, h, keepingFocus, listed, note, number, section } from "page/dom.js";
import { explanation, Player, stepLines } from "page/player.js";
import { systemView } from "page/space.js";

const MILLISECONDS_BETWEEN_POLLS = 600;
const MOST_OFFERS_SHOWN = 200;
const RANDOM_STEPS = 100;

const wordsOf = ({ lines, label }) => lines.map(({ who, what }) => `${who} ${what}`).join(" ") || label;

/** The offer that shares most with one of another semantics: its label, or its processes, places and statements. */
function closest(offers, wanted) {
  const parts = ({ lines }) => lines.flatMap(({ who, where, what }) => [who, `${who} ${where}`, `${who} ${what}`]);
  const shared = new Set(parts(wanted).filter((part) => part.trim()));
  const score = (offer) => new Set(parts(offer).filter((part) => shared.has(part))).size;
  return offers.filter((offer) => score(offer) > 0).sort((left, right) => score(right) - score(left))[0];
}

function download(name, text) {
  const link = h("a", { href: URL.createObjectURL(new Blob([text])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** One model's run. */
class Side {
  constructor(app, index) {
    Object.assign(this, { app, index });
    [this.heading, this.holder, this.space, this.answer] = [h("div.status"), h("div"), h("div.view"), h("pre.why")];
    this.answer.hidden = true;
    this.assumptions = h("div");
    this.offers = h("ol.offers");
    this.filter = h("input", { type: "search", placeholder: "Filter the steps", oninput: () => this.#listOffers() });
    this.next = h("div.next", h("h4", "Enabled steps"), this.filter, this.offers);
    this.names = h("datalist", { id: `names-${index}` });
    this.initial = h("input", { type: "number", min: 1, onchange: () => this.send("restart", this.initial.value - 1) });
    this.start = h("label", "Initial state ", this.initial);
    const subject = h("input", {
      list: `names-${index}`,
      required: "",
      placeholder: "rule or step",
      "aria-label": "Rule",
    });
    const values = h("input", { placeholder: "variable=value …", "aria-label": "Values of its variables" });
    const explain = async (event) => {
      event.preventDefault();
      const assignments = values.value.split(" ").filter(Boolean);
      const { text } = await app.send({ action: "explain", side: index, subject: subject.value, assignments });
      fill(this.answer, text ?? "").hidden = !text;
    };
    const tool = (title, onclick) => h("button", { onclick }, title);
    const save = (action, name) => async () => {
      const { text } = await app.send({ action, side: index });
      if (text) download(name, text);
    };
    this.element = h(
      "div.side",
      h(
        "div",
        this.heading,
        h(
          "div.switcher.tools",
          tool("Random step", () => this.send("random", 1)),
          tool(`${RANDOM_STEPS} steps`, () => this.send("random", RANDOM_STEPS)),
          tool("Check from here", () => this.send("error")),
          tool("To a final state", () => this.send("final")),
          tool("Save trace", save("trace", "run.json")),
          tool("Save page", save("page", "run.html")),
          this.start,
        ),
      ),
      h(
        "div",
        this.holder,
        h(
          "form.switcher.ask",
          { onsubmit: explain },
          subject,
          this.names,
          values,
          h("button", "Why does it not fire?"),
        ),
        this.answer,
        this.assumptions,
        section("Visited states", this.space),
      ),
    );
  }

  send = (action, number) => this.app.send({ action, side: this.index, number });

  show(view) {
    if (view.failure) {
      fill(this.offers, note(view.failure), h("button", { onclick: () => this.send("step", 0) }, "Back to the start"));
      if (!this.player) fill(this.holder, this.next);
      return;
    }
    const { model, ahead, errors } = (this.view = view);
    if (!this.player) {
      this.player = new Player(model, model.run, (step) => this.app.steer(this, step));
      this.player.element.classList.add("live");
      this.player.element.append(this.next);
      fill(this.holder, this.player.element);
    }
    this.player.load(model, model.run, ahead);
    fill(
      this.heading,
      h(
        "h3",
        model.semantics,
        errors.map((rule) => badge("finding", rule)),
        view.is_final && errors.length === 0 && badge("clean", "final state"),
        view.is_in_recipe && badge("unknown", "inside a recipe"),
        view.conditions.length > 0 && h("small", `holds: ${listed(view.conditions)}`),
        model.summary && h("small", model.summary),
      ),
      explanation(model.run),
    );
    fill(this.assumptions, view.assumptions.map(assumption));
    if (view.names)
      fill(
        this.names,
        view.names.map((value) => h("option", { value })),
      );
    Object.assign(this.initial, { value: view.initial + 1, max: view.initial_count });
    this.start.hidden = view.initial_count < 2;
    this.answer.hidden = true;
    this.showsFailing = false;
    this.#listOffers();
    this.#drawVisited();
  }

  #listOffers() {
    const { enabled, enabled_count: count } = this.view;
    const wanted = this.filter.value.toLowerCase();
    // A recipe that tries one thing after another fails in many ways, which are of interest only on request.
    const isListed = (offer) => offer.can_finish || this.view.is_in_recipe || this.showsFailing;
    const failing = enabled.filter((offer) => !isListed(offer)).length;
    const showFailing = () => {
      this.showsFailing = true;
      this.#listOffers();
    };
    const fitting = enabled
      .filter(isListed)
      .filter((offer) => wordsOf(offer).toLowerCase().includes(wanted))
      .slice(0, MOST_OFFERS_SHOWN);
    const [preview, restore] = [(offer) => () => this.player.preview(offer.match), () => this.player.preview()];
    const item = (offer) =>
      h(
        "li",
        { onpointerenter: preview(offer), onpointerleave: restore, onfocusin: preview(offer), onfocusout: restore },
        h(
          "button.offer",
          { onclick: () => this.app.take(this, offer) },
          stepLines(offer.lines),
          !offer.can_finish && h("em", "cannot finish"),
        ),
        offer.is_recipe &&
          h(
            "button.enter",
            { title: "Apply only its first rule", onclick: () => this.send("enter", offer.number) },
            "enter",
          ),
      );
    this.filter.hidden = count < 10 && !wanted;
    keepingFocus(this.offers, this.player.element, () =>
      fill(
        this.offers,
        fitting.map(item),
        count === failing && note("Nothing is enabled."),
        failing > 0 &&
          h("button", { onclick: showFailing }, `Show ${counted(failing, "start")} of a recipe that cannot finish`),
        fitting.length < count - failing && note(`${number(fitting.length)} of ${counted(count - failing, "step")}`),
      ),
    );
  }

  #drawVisited() {
    const { states, transitions, count, current } = this.view.visited;
    const paint = () => {
      for (const [state, group] of this.drawing?.nodes ?? [])
        group.classList.toggle("matched", state === this.view.visited.current);
      for (const [[from], group] of this.drawing?.edges ?? [])
        mark(group, from === this.view.visited.current ? "fired" : "static");
    };
    const shape = JSON.stringify([states, transitions]);
    if (shape !== this.shape) {
      this.shape = shape;
      this.legend = h("div.legend");
      const graph = systemView({ states, transitions }, (drawing) => {
        if (shape !== this.shape) return;
        this.drawing = drawing;
        for (const [state, group] of drawing.nodes) group.addEventListener("click", () => this.send("visited", state));
        paint();
      });
      fill(this.space, graph, this.legend);
    }
    paint();
    const drawn = count > states.length ? `; the first ${states.length} are drawn` : "";
    fill(
      this.legend,
      h(
        "span",
        `${counted(count, "state")} visited${drawn}. Click one to go there.`,
        current !== null && ` You are in state ${current}.`,
      ),
    );
  }
}

class LiveApp {
  version = 0;
  sides = [];
  /** Messages go one at a time, since each refers to the answer before it. */
  queue = Promise.resolve();
  waiting = 0;

  constructor() {
    [this.notice, this.problems, this.columns] = [h("p.notice", { role: "status" }), h("div.problems"), h("div.sides")];
    this.together = h("input", { type: "checkbox", checked: "" });
    this.option = h("label", { hidden: "" }, this.together, " take the closest step on each side");
    this.#poll();
  }

  async #poll() {
    await this.send({ action: "poll" });
    setTimeout(() => this.#poll(), MILLISECONDS_BETWEEN_POLLS);
  }

  send(message) {
    const isAction = message.action !== "poll";
    // A step's number is about the state that the user sees now, even if another message is still on its way.
    const version = ["take", "enter"].includes(message.action) ? this.version : undefined;
    if (isAction) this.columns.setAttribute("aria-busy", ++this.waiting > 0);
    return (this.queue = this.queue.then(async () => {
      let answer;
      try {
        const body = JSON.stringify({ ...message, version: version ?? this.version });
        answer = await (
          await fetch(location.href, { method: "POST", body, headers: { "Content-Type": "application/json" } })
        ).json();
      } catch {
        answer = { notice: "graft does not answer. It may have ended.", isLost: true };
      }
      if (isAction) this.columns.setAttribute("aria-busy", --this.waiting > 0);
      if (isAction || answer.notice || this.wasLost) fill(this.notice, answer.notice ?? "");
      if (!(this.wasLost = answer.isLost)) this.#show(answer);
      return answer;
    }));
  }

  #show({ version, diagnostics, sides }) {
    if (version !== this.version) {
      fill(
        this.problems,
        diagnostics.length > 0 && [
          note("The saved files do not load, so the run below uses the last ones that did."),
          h("pre", diagnostics.join("\n")),
        ],
      );
    }
    this.version = version;
    this.option.hidden = sides.length < 2;
    sides.forEach((view, index) => {
      if (!this.sides[index]) this.columns.append((this.sides[index] = new Side(this, index)).element);
      if (view) this.sides[index].show(view);
    });
    this.columns.classList.toggle("single", sides.length === 1);
  }

  #companions = (side) => (this.together.checked ? this.sides.filter((other) => other !== side) : []);

  async take(side, offer) {
    if (this.waiting > 0) return;
    await side.send("take", offer.number);
    for (const other of this.#companions(side)) {
      const like = closest(other.view.enabled, offer);
      if (like) await other.send("take", like.number);
      else fill(this.notice, `Nothing like that step is enabled under ${other.view.model.semantics}.`);
    }
  }

  steer(side, step) {
    for (const each of [side, ...this.#companions(side)]) each.send("step", step);
  }
}

export function live() {
  const app = new LiveApp();
  return { headline: "Simulator", summary: app.option, sections: [app.problems, app.notice, app.columns] };
}

/** A run that was saved from the simulator. */
export function simulate({ report, models: [model] }) {
  const [run] = model.runs;
  const end =
    report.errors.length > 0
      ? `to ${listed(report.errors.map(({ rule }) => rule))}`
      : report.final && "to a final state";
  return {
    headline: [`A run of ${counted(run.length, "step")}`, end].filter(Boolean).join(" "),
    summary: "It was steered by hand, and says nothing about other runs.",
    sections: section("Run", explanation(run), new Player(model, run).element),
  };
}
