// Steps through one run: the list of steps, the state, and the rule and source line of the step.

import { button, counted, fill, h, note, number, switcher } from "page/dom.js";
import { Frames } from "page/frames.js";
import { excerpt, ruleCards } from "page/rule.js";
import { SequenceView } from "page/sequence_view.js";
import { viewsOf } from "page/views.js";

const MILLISECONDS_PER_STEP = 800;

/** The player that the keys steer when none has the focus. */
let latest = null;

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, input[type=range]")) return;
  const focused = event.target.closest(".player")?.player;
  const player = focused ?? (latest?.element.isConnected ? latest : document.querySelector(".player")?.player);
  const moves = {
    ArrowLeft: -1,
    ArrowRight: 1,
    ...(focused && { ArrowUp: -1, ArrowDown: 1, Home: -Infinity, End: Infinity }),
  };
  if (player && event.key in moves) player.steer(player.step + moves[event.key]);
  else if (event.key === " " && event.target === focused?.element) focused.togglePlaying();
  else return;
  event.preventDefault();
});

export class Player {
  /** Those that move with this one, itself included. */
  group = [this];

  constructor(model, run) {
    Object.assign(this, { model, run, step: run.length });
    this.frames = run.frames && new Frames(run.frames);
    this.views = this.frames ? viewsOf(this.frames) : [];
    if (SequenceView.suits(run, this.frames)) {
      this.views.splice(
        Math.max(0, this.views.length - 1) || 1,
        0,
        new SequenceView(run, this.frames, (step) => this.steer(step)),
      );
    }
    this.view = this.views[0];
    this.stage = h("div.stage");
    this.details = h("div.details");
    this.list = h(
      "ol.steps",
      run.steps.map((step, index) => this.#listItem(step, run.first_step + index)),
    );
    this.element = h("div.player", { tabindex: 0 }, this.#controls(), this.list, this.stage, this.details);
    this.element.player = this;
    // Scrolling to the current step needs the sizes that the page gives the player.
    new ResizeObserver(() => this.#reveal()).observe(this.list);
    this.goTo(run.length);
  }

  #translated = (text) => this.frames?.translated(text) ?? text;

  #controls() {
    const { run } = this;
    this.slider = h("input", {
      type: "range",
      min: run.first_step,
      max: run.length,
      "aria-label": "Step",
      oninput: () => this.steer(Number(this.slider.value)),
    });
    this.counter = h("output");
    this.playButton = h("button.play", { onclick: () => this.togglePlaying() }, "Play");
    const choose = (index) => {
      this.view = this.views[index];
      if (this.element) this.#showState();
    };
    return h(
      "div.controls",
      h(
        "div.switcher",
        button("«", "First step (Home)", () => this.steer(0)),
        button("‹", "Back (←)", () => this.steer(this.step - 1)),
        this.playButton,
        button("›", "Forward (→)", () => this.steer(this.step + 1)),
        button("»", "Last step (End)", () => this.steer(run.length)),
      ),
      this.slider,
      this.counter,
      this.views.length > 1 &&
        switcher(
          this.views.map(({ title }) => title),
          choose,
        ),
    );
  }

  #listItem({ lines, label, has_more_lines }, step) {
    const { cycle_start: cycle, length, first_step } = this.run;
    const line = ({ who, where, what }, index) =>
      h("div", who && who !== lines[index - 1]?.who && h("b", who), what, where && h("small", where));
    const remark =
      step === cycle && (cycle === length ? "↻ this state lasts for ever" : "↻ the steps below repeat for ever");
    return h(
      step > cycle ? "li.cycle" : "li",
      { onclick: () => this.steer(step) },
      h("span.number", step),
      h(
        "div",
        step === first_step && step > 0 && h("em", `after ${counted(step - 1, "earlier step")}, which --json lists`),
        step === 0 && h("em", "start"),
        lines.length > 0 ? lines.map(line) : label && this.#translated(label),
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
    const { length, cycle_start: cycle = length } = this.run;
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
    const { run } = this;
    this.step = this.slider.value = Math.max(run.first_step, Math.min(run.length, wanted));
    this.counter.textContent = `step ${number(this.step)} of ${number(run.length)}`;
    this.list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    this.list.children[this.step - run.first_step].setAttribute("aria-current", "step");
    this.#reveal();
    this.#showDetails();
  }

  #reveal() {
    const { list } = this;
    const { offsetTop, offsetHeight } = list.children[this.step - this.run.first_step];
    list.scrollTop = Math.min(offsetTop, Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight));
  }

  #showState() {
    const { view, run } = this;
    const frame = this.step - run.first_state;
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
      ? view.showStep(this.step)
      : view.show(frame, this.match, run.steps[this.step - run.first_step].matches[0]);
  }

  #showDetails() {
    const { run } = this;
    const { matches, lines, applications } = run.steps[this.step - run.first_step];
    const isAtError = this.step === run.length && run.match;
    const choices = isAtError ? [...matches, run.match] : matches;
    const titleOf = (match) => (match === run.match ? `error ${match.rule}` : this.#translated(match.label));
    const [rule, bindings] = [h("div"), h("div.bindings")];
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
        rule,
        cards,
        cards.length === 0 && matches.includes(this.match) && note("There is no room for this rule on the page."),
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
    const place = (isAtError && run.place) || lines.findLast(({ where }) => where)?.where;
    fill(
      this.details,
      choices.length > 0 && h("div.match", picker, bindings, applications > 1 && h("small", count)),
      h("div.texts", excerpt(run, place), rule),
    );
    choose(first);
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
