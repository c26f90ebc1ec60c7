// What languages add to the page.

import { GraphView } from "page/graph_view.js";
import { NodesView } from "page/nodes_view.js";

/** Classes that show a state in a language's terms. Each has a static `suits(frames)`, and is used like `GraphView`. */
export const stateViews = [NodesView];

/** Pages `{suits, make}` for a language's own reports. Both functions are given the page's data. */
export const reportPages = [];

/** Functions that tell of a rule `{name, text}` whether it stands for a statement that fails, and so should not fire. */
export const failureTests = [];

/** The ways to show states: in the terms of their language, if they have any, and as a graph. */
export function viewsOf(frames) {
  return [...stateViews.filter((View) => View.suits(frames)), GraphView].map((View) => new View(frames));
}
