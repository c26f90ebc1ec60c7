import { ComponentsView } from "page/components_view.js";
import { GraphView } from "page/graph_view.js";
import { HandlersView } from "page/handlers_view.js";
import { NetView } from "page/net_view.js";

/** The ways to show a film's states: in the terms of its language, if it has any, and as a graph. */
export function viewsOf(film) {
  const own = [HandlersView, NetView, ComponentsView].filter((View) => View.suits(film));
  return [...own, GraphView].map((View) => new View(film));
}
