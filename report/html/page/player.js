// Steps through one run: the list of steps, the state, and the rule and source line of the step.

import { button, counted, fill, h, keepingFocus, note, number, switcher } from "page/dom.js";
import { Frames, processesIn } from "page/frames.js";
import { GraphView } from "page/graph_view.js";
import { NodesView } from "page/nodes_view.js";
import { excerpt, ruleCards } from "page/rule.js";
import { SequenceView } from "page/sequence_view.js";
import { viewsOf } from "page/views.js";

const MOST_EXCERPTS = 4;
const MILLISECONDS_PER_STEP = 800;

/** The player that the keys steer when none has the focus. */
let latest = null;

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, input:not([type=checkbox])"))
    return;
  const focused = event.target.closest(".player")?.player;
  const player = focused ?? (latest?.element.isConnected ? latest : document.querySelector(".player")?.player);
  const moves = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ...(focused && { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity }),
  };
  // Space still presses the other buttons of the page, and Enter presses all.
  const plays =
    event.key === " " && (!event.target.matches("button, input, summary, a") || event.target.closest(".controls"));
  if (player && event.key in moves) player.steer(player.step + moves[event.key]);
  else if (player && plays) player.togglePlaying();
  else return;
  event.preventDefault();
});

/** What a step does, a line for each statement. */
export const stepLines = (lines) =>
  lines.map(({ who, where, what }, index) =>
    h("div.told", who && who !== lines[index - 1]?.who && h("b", who), what, where && h("small", where)),
  );

export class Player {
  /** Those that move with this one, itself included. */
  group = [this];

  /** With `request`, the run is live: that function is asked for each step, and `load` is given the run up to there. */
  constructor(model, run, request) {
    this.request = request;
    [this.stage, this.where, this.details] = [h("div.stage"), h("div.where"), h("div.details")];
    [this.list, this.viewButtons] = [h("ol.steps"), h("div")];
    this.element = h("div.player", { tabindex: 0 }, this.#controls(), this.list, this.stage, this.where, this.details);
    this.element.player = this;
    // Scrolling to the current step needs the sizes that the page gives the player.
    new ResizeObserver(() => {
      this.list.scrollTop = 0;
      this.#reveal();
    }).observe(this.list);
    if (!request) this.load(model, run);
  }

  /** A live run may have steps `ahead` that were taken back. */
  load(model, run, ahead = 0) {
    Object.assign(this, { model, run, last: run.length + ahead, first: this.request ? 0 : run.first_step });
    Object.assign(this.slider, { min: this.first, max: this.last });
    this.frames = run.frames && new Frames(run.frames);
    const earlier = this.views;
    this.views = this.frames ? viewsOf(this.frames) : [];
    if (SequenceView.suits(run, this.frames)) {
      const view = new SequenceView(run, this.frames, (step) => this.steer(step));
      this.views.splice(Math.max(0, this.views.length - 1) || 1, 0, view);
    }
    for (const view of this.views) view.takeOver?.(earlier?.find(({ title }) => title === view.title));
    const titles = this.views.map(({ title }) => title);
    let isLoaded = false;
    const choose = (index) => {
      this.view = this.views[index];
      if (!isLoaded) return;
      this.chosenTitle = titles[index];
      this.#showState();
    };
    const buttons = switcher(titles, choose, Math.max(0, titles.indexOf(this.chosenTitle)));
    keepingFocus(this.viewButtons, this.element, () => fill(this.viewButtons, titles.length > 1 && buttons));
    isLoaded = true;
    fill(
      this.list,
      run.steps.map((step, index) => this.#listItem(step, run.first_step + index)),
    );
    this.#display(run.length);
  }

  #translated = (text) => this.frames?.translated(text) ?? text;

  #controls() {
    this.slider = h("input", {
      type: "range",
      "aria-label": "Step",
      [this.request ? "onchange" : "oninput"]: () => this.steer(Number(this.slider.value)),
    });
    this.counter = h("output");
    this.playButton = h("button.play", { onclick: () => this.togglePlaying() }, "Play");
    return h(
      "div.controls",
      h(
        "div.switcher",
        button("«", "First step (Home)", () => this.steer(0)),
        button("‹", "Back (←)", () => this.steer(this.step - 1)),
        this.playButton,
        button("›", "Forward (→)", () => this.steer(this.step + 1)),
        button("»", "Last step (End)", () => this.steer(this.last)),
      ),
      this.slider,
      this.counter,
      this.viewButtons,
    );
  }

  #listItem({ lines, label, has_more_lines }, step) {
    const { cycle_start: cycle, length, first_step } = this.run;
    const remark =
      step === cycle && (cycle === length ? "↻ the run gets no further" : "↻ the steps below repeat for ever");
    return h(
      step > cycle ? "li.cycle" : "li",
      { onclick: () => this.steer(step) },
      h("span.number", step),
      h(
        "div",
        step === first_step && step > 0 && h("em", `after ${counted(step - 1, "earlier step")}, which --json lists`),
        step === 0 && h("em", "start"),
        lines.length > 0 ? stepLines(lines) : label && this.#translated(label),
        has_more_lines && h("em", "and more"),
        remark && h("em.loop", remark),
      ),
    );
  }

  steer(step) {
    latest = this;
    this.#stop();
    for (const player of this.group) player.goTo(step);
  }

  togglePlaying() {
    if (this.timer) return this.#stop();
    const length = this.last;
    const { cycle_start: cycle = length } = this.run;
    if (this.step === length) this.steer(0);
    this.playButton.textContent = "Pause";
    this.timer = setInterval(() => {
      const next = this.step < length ? this.step + 1 : cycle + 1;
      if (next > length || !this.element.isConnected) return this.#stop();
      for (const player of this.group) player.goTo(next);
    }, MILLISECONDS_PER_STEP);
  }

  #stop() {
    for (const player of this.group) {
      player.timer = clearInterval(player.timer);
      player.playButton.textContent = "Play";
    }
  }

  goTo(wanted) {
    const step = Math.max(this.first, Math.min(this.last, wanted));
    if (!this.request) return this.#display(step);
    // Keys that come quickly count on from here.
    if (step !== this.step) this.request((this.step = step));
  }

  /** Marks the nodes of a match that is not taken yet, or without one, those of the step again. */
  preview(match) {
    if (this.view instanceof GraphView || this.view instanceof NodesView) this.#showState(match);
  }

  #display(step) {
    const { run } = this;
    this.step = this.shownStep = this.slider.value = step;
    this.counter.textContent = `step ${number(step)} of ${number(this.last)}`;
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.list.children[this.step - run.first_step].setAttribute("aria-current", "step");
    this.#reveal();
    this.#showDetails();
  }

  /** Scrolls so that the current step is in view, and the list starts with a whole step. */
  #reveal() {
    const { list } = this;
    const current = list.querySelector("[aria-current]");
    if (!current) return;
    const least = current.offsetTop + current.offsetHeight - list.clientHeight;
    const wanted = Math.min(current.offsetTop, Math.max(list.scrollTop, least));
    list.scrollTop = [...list.children].find(({ offsetTop }) => offsetTop >= wanted).offsetTop;
  }

  #showState(match) {
    const { view, run, shownStep: step } = this;
    const frame = step - run.first_state;
    if (!view || (!view.showStep && frame < 0)) {
      fill(
        this.stage,
        note(
          this.frames
            ? `To keep this page small, it holds the states from step ${number(run.first_state)} on.`
            : "These states are too large for this page.",
        ),
      );
      return;
    }
    if (view.element.parentNode !== this.stage) fill(this.stage, view.element);
    view.showStep
      ? view.showStep(step)
      : view.show(frame, match ?? this.match, run.steps[step - run.first_step].matches[0]);
  }

  #showDetails() {
    const { run } = this;
    const { matches, lines, applications } = run.steps[this.step - run.first_step];
    const isAtError = this.step === run.length && run.match;
    const choices = isAtError ? [...matches, run.match] : matches;
    const titleOf = (match) => (match === run.match ? `error ${match.rule}` : this.#translated(match.label));
    const [source, bindings] = [h("div"), h("div.bindings")];
    const choose = (index) => {
      this.match = choices[index];
      fill(
        bindings,
        this.match?.bindings.map(([variable, value]) =>
          h("span.chip", h("b", variable), " = ", this.#translated(value)),
        ),
      );
      const cards = this.match ? ruleCards(this.model, this.match.rule) : [];
      fill(
        this.details,
        cards,
        cards.length === 0 && matches.includes(this.match) && note("There is no room for this rule on the page."),
      );
      fill(
        source,
        this.#places(lines).map((place) => excerpt(run, place)),
      );
      this.#showState();
    };
    const told = Math.max(
      0,
      matches.findIndex((match) => lines.some(({ what }) => what.startsWith(titleOf(match)))),
    );
    const first = isAtError && run.match.bindings.length > 0 ? matches.length : told;
    const picker = h(
      "select",
      { "aria-label": "Rule application", onchange: () => choose(picker.selectedIndex) },
      choices.map((match) => h("option", titleOf(match))),
    );
    picker.selectedIndex = first;
    picker.disabled = choices.length === 1;
    const count =
      applications > matches.length
        ? `the first ${matches.length} of ${number(applications)} rules applied`
        : `${applications} rules applied`;
    fill(
      this.where,
      source,
      choices.length > 0 && h("div.match", picker, applications > 1 && h("small", count), bindings),
    );
    choose(first);
  }

  /** The source lines that belong to the chosen match. Those of an error are where it is, or where processes wait. */
  #places(lines) {
    const { run, match, frames } = this;
    const known = (places) => [...new Set(places)].filter((place) => Object.hasOwn(run.excerpts, place));
    const waiting = () => processesIn(frames.seek(frames.length - 1)).filter(({ waits }) => waits.length > 0);
    const ofError =
      match && match === run.match ? [[run.place], frames ? waiting().map(({ place }) => place) : []] : [];
    const choices = [...ofError, [match?.place], [lines.findLast(({ where }) => where)?.where]];
    return (
      choices
        .map(known)
        .find((places) => places.length > 0)
        ?.slice(0, MOST_EXCERPTS) ?? []
    );
  }
}

/** Players that move together. */
export function sideBySide(columns) {
  const players = columns.map(({ model, run }) => run && new Player(model, run));
  for (const player of players.filter(Boolean)) player.group = players.filter(Boolean);
  return h(
    "div.sides",
    columns.map(({ heading }, index) => h("div.side", h("div", heading), players[index]?.element)),
  );
}

export const explanation = (run) => run.explanation && h("p.explanation", run.explanation);
