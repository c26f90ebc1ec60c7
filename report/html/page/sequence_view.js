// A sequence chart: a lifeline for each process, and an arrow where one's step names another.

import { arrowHead, textWidth } from "page/diagram.js";
import { clipped, fill, h, svg } from "page/dom.js";
import { processesIn, waitsAmong } from "page/frames.js";

const ROW = 26;
const GUTTER = 40;
const MOST_LIFELINES = 40;
const ROWS_AROUND = 150;

function lifelines(run, frames) {
  const names = [
    ...run.steps.flatMap(({ lines }) => lines.map(({ who }) => who)),
    ...(frames?.processes.items.map(({ name }) => name) ?? []),
  ];
  return [...new Set(names.filter(Boolean))];
}

export class SequenceView {
  title = "Sequence";

  static suits(run, frames) {
    const count = lifelines(run, frames).length;
    return count > 1 && count <= MOST_LIFELINES;
  }

  constructor(run, frames, goTo) {
    Object.assign(this, { run, frames, goTo, names: lifelines(run, frames) });
    this.rows = run.steps.flatMap(({ lines }, index) =>
      lines
        .filter(({ who }) => who)
        .map(({ who, what }) => ({ step: run.first_step + index, from: who, what, to: this.#mentioned(what, who) })),
    );
    this.column = Math.max(
      100,
      600 / this.names.length,
      ...this.names.map((name) => textWidth(clipped(name, 24), "bold") + 10),
    );
    this.width = GUTTER + this.column * (this.names.length + 0.3);
    this.body = svg("svg.diagram");
    const heads = this.names.map((name) => svg("text.heading", { x: this.#x(name), y: 15 }, clipped(name, 24)));
    this.scroller = h(
      "div.sequence",
      { style: `--width: ${this.width}px` },
      h("header", svg("svg.diagram", { viewBox: [0, 0, this.width, 30] }, heads)),
      this.body,
    );
    this.element = h("div.view", this.scroller);
  }

  #x = (name) => GUTTER + this.column * (this.names.indexOf(name) + 0.5);

  #mentioned(text, speaker) {
    const words = new Set(text.match(/[\p{L}\p{N}_#[\]:]+/gu));
    return this.names.filter((name) => name !== speaker && words.has(name));
  }

  #event({ from, to, what }) {
    const x = this.#x(from);
    const ends = to.map(this.#x);
    const leftwards = ends.length > 0 && ends.every((end) => end < x);
    return [
      ends.map((end) => [svg("path.line", { d: `M${x} 6H${end}` }), arrowHead([end, 6], [x, 6])]),
      svg("circle.token", { cx: x, cy: ends.length > 0 ? 6 : 0, r: 3 }),
      svg(
        leftwards ? "text.end" : "text.start",
        { x: x + (leftwards ? -8 : 8), y: ends.length > 0 ? -3 : 0 },
        clipped(what, 60),
      ),
    ];
  }

  /** The cycle of waiting in which the run ends. */
  #cycle() {
    const waits = this.frames ? waitsAmong(processesIn(this.frames.seek(this.frames.length - 1))) : [];
    return waits
      .filter(({ isOnCycle }) => isOnCycle)
      .map(({ from, to, phrase }) => ({
        step: this.run.length,
        from,
        to: [to],
        what: phrase.split(",")[0],
        isError: true,
      }));
  }

  showStep(step) {
    const all = (this.all ??= [...this.rows, ...this.#cycle()]);
    const here = Math.max(
      0,
      all.findLastIndex((row) => row.step <= step),
    );
    const first = Math.max(0, here - ROWS_AROUND);
    const rows = all.slice(first, here + ROWS_AROUND);
    const height = ROW * rows.length + 10;
    fill(
      this.body,
      { viewBox: [0, 0, this.width, height] },
      this.names.map((name) => svg("path.lifeline", { d: `M${this.#x(name)} 0V${height}` })),
      rows.map((row, index) =>
        svg(
          `g.edge.event.${row.isError ? "error" : ""}.${row.step === step ? "now" : row.step > step ? "later" : ""}`,
          { transform: `translate(0 ${ROW * (index + 0.5)})`, onclick: () => this.goTo(row.step) },
          svg("rect", { y: -ROW / 2, width: "100%", height: ROW }),
          !row.isError && row.step !== rows[index - 1]?.step && svg("text.number", { x: GUTTER / 2 }, row.step),
          this.#event(row),
        ),
      ),
    );
    this.scroller.scrollTop =
      (ROW * (here - first + 4) * this.body.clientWidth) / this.width - this.scroller.clientHeight;
  }
}
