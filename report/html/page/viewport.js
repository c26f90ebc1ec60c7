import { button, fill, h, note } from "page/dom.js";

const MARGIN = 14;
const LARGEST_FIT = 1.25;
/** Text then has 10 pixels. */
const LEGIBLE = 0.85;
/** Roughly from the middle of a box to its edge. */
const BOX_REACH = 50;

addEventListener(
  "keydown",
  ({ key }) => key === "Escape" && document.querySelector(".whole")?.classList.remove("whole"),
);

/** A window on a drawing: drag to pan; Ctrl with the wheel, or the buttons, to zoom. */
export class Viewport {
  constructor(kind = "") {
    this.canvas = h("div.canvas", {
      onpointerdown: (event) => this.#drag(event),
      onwheel: (event) => this.#wheel(event),
    });
    this.element = h(
      `div.viewport.${kind}`,
      this.canvas,
      h(
        "div.zoom",
        button("+", "Zoom in", () => this.#zoom(1.4)),
        button("−", "Zoom out", () => this.#zoom(1 / 1.4)),
        button("↺", "Show all", () => this.#fit()),
        button("⤢", "Fill the window, or go back (Escape)", () => this.element.classList.toggle("whole")),
      ),
    );
    new ResizeObserver(() => {
      this.#fit();
      this.#approach();
    }).observe(this.canvas);
  }

  /** Shows what `pending` gives, `{element, width, height}`, unless a later call has overtaken it. */
  async show(pending) {
    this.pending = pending;
    this.element.classList.add("waiting");
    const drawing = await pending.catch((error) => ({ failure: error.message }));
    if (this.pending !== pending) return null;
    this.element.classList.remove("waiting");
    if (drawing.failure) return this.say(drawing.failure);
    if (drawing !== this.drawing) {
      this.drawing = drawing;
      this.focus = null;
      fill(this.canvas, drawing.element);
      this.#fit();
    }
    return drawing;
  }

  say(text) {
    this.pending = this.drawing = null;
    this.element.classList.remove("waiting");
    fill(this.canvas, note(text));
    return null;
  }

  /** Brings as many of some points into view as fit at a legible size, unless the reader has zoomed. */
  lookAt(points) {
    this.focus = points.slice(0, 100);
    this.#approach();
  }

  #approach() {
    if (!this.drawing || !this.focus || this.wasZoomed || !(this.fitted < LEGIBLE)) return;
    const reach = [this.canvas.clientWidth, this.canvas.clientHeight].map((size) =>
      Math.max(1, size / LEGIBLE / 2 - BOX_REACH),
    );
    const seenFrom = (centre) =>
      this.focus.filter((point) => point.every((value, axis) => Math.abs(value - centre[axis]) <= reach[axis]));
    const middleOf = (points) =>
      [0, 1]
        .map((axis) => points.map((point) => point[axis]))
        .map((values) => (Math.min(...values) + Math.max(...values)) / 2);
    const centres = [middleOf(this.focus), ...this.focus.map((point) => middleOf(seenFrom(point)))];
    if (this.scale === LEGIBLE) centres.unshift(this.centre);
    const best = centres.reduce((best, centre) => (seenFrom(centre).length > seenFrom(best).length ? centre : best));
    // The window shows no empty space on one side while the drawing goes on beyond the other.
    this.centre = [this.drawing.width, this.drawing.height].map((size, axis) => {
      const half = Math.min(size / 2, reach[axis] + BOX_REACH - MARGIN);
      return Math.max(half, Math.min(size - half, best[axis]));
    });
    this.scale = LEGIBLE;
    this.#apply();
  }

  #fit() {
    const { clientWidth, clientHeight } = this.canvas;
    if (!this.drawing || !clientWidth) return;
    const { width, height } = this.drawing;
    this.scale = this.fitted = Math.min(
      LARGEST_FIT,
      (clientWidth - 2 * MARGIN) / width,
      (clientHeight - 2 * MARGIN) / height,
    );
    this.centre = [width / 2, height / 2];
    this.#apply();
  }

  #apply() {
    if (!this.canvas.clientWidth) return;
    const [width, height] = [this.canvas.clientWidth / this.scale, this.canvas.clientHeight / this.scale];
    this.drawing.element.setAttribute("viewBox", [
      this.centre[0] - width / 2,
      this.centre[1] - height / 2,
      width,
      height,
    ]);
  }

  /** The point at `offset` from the middle of the window stays where it is. */
  #zoom(factor, offset = [0, 0]) {
    if (!this.drawing) return;
    this.centre = this.centre.map((value, axis) => value + (offset[axis] / this.scale) * (1 - 1 / factor));
    this.scale *= factor;
    this.wasZoomed = true;
    this.#apply();
  }

  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const { x, y, width, height } = this.canvas.getBoundingClientRect();
    this.#zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, [event.clientX - x - width / 2, event.clientY - y - height / 2]);
  }

  #drag(start) {
    if (!this.drawing) return;
    const [x, y] = this.centre;
    const dragging = new AbortController();
    const move = ({ clientX, clientY }) => {
      this.centre = [x - (clientX - start.clientX) / this.scale, y - (clientY - start.clientY) / this.scale];
      this.#apply();
    };
    addEventListener("pointermove", move, { signal: dragging.signal });
    for (const end of ["pointerup", "pointercancel"])
      addEventListener(end, () => dragging.abort(), { signal: dragging.signal });
  }
}
