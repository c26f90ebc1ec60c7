// A state of a Promela model: the global variables, and each process with its line and its own variables.

import { fill, h } from "page/dom.js";
import { failureTests, stateViews } from "page/views.js";

const MOST_VARIABLES = 200;

class ProcessesView {
  title = "Processes";

  static suits = (frames) => frames.processes.items.some(({ variables }) => variables);

  constructor(frames) {
    this.frames = frames;
    this.element = h("div.view.cards");
  }

  show(frame) {
    const { frames } = this;
    const fates = [...frames.seek(frame).fates(frames.processes)].map(([id, fate]) => ({
      ...frames.processes.items[id],
      fate,
    }));
    const card = ({ node, name, place, status, labels, next, variables, fate }) => {
      const earlier = fates.find((other) => other.fate === "deleted" && other.node === node)?.variables;
      const before = new Map(earlier);
      const chip = ([variable, value]) =>
        h(earlier && before.get(variable) !== value ? "span.chip.changed" : "span.chip", `${variable} = ${value}`);
      return h(
        fate ? "div.card.changed" : "div.card",
        h("header", h("b", name ?? "Globals"), name && h("small", place ?? status ?? "finished")),
        next && h("code", labels && h("i", `${labels}: `), next),
        h(
          "div.bindings",
          variables.slice(0, MOST_VARIABLES).map(chip),
          variables.length > MOST_VARIABLES && `+${variables.length - MOST_VARIABLES}`,
        ),
      );
    };
    const shown = fates.filter(({ fate, name, variables }) => fate !== "deleted" && (name || variables.length > 0));
    fill(this.element, shown.sort((left, right) => left.order - right.order).map(card));
  }
}

stateViews.push(ProcessesView);
failureTests.push(({ text }) => text.includes("._fault := "));
