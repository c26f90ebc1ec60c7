// Graphs that are laid out once and then repainted in place.

import { clipped, svg } from "page/dom.js";
import { layout, picture } from "page/graphviz.js";
import { Viewport } from "page/viewport.js";

const ruler = document.createElement("canvas").getContext("2d");

/** In the font of diagrams. */
export function textWidth(text, style = "") {
  ruler.font = `${style} 12px Helvetica, Arial, sans-serif`;
  return Math.ceil(ruler.measureText(text).width);
}

export function arrowHead([x, y], [fromX, fromY]) {
  const angle = (Math.atan2(y - fromY, x - fromX) * 180) / Math.PI;
  return svg("path.head", { d: "M0 0L-8 3.2L-8-3.2z", transform: `translate(${x} ${y}) rotate(${angle})` });
}

function drawEdge({ spline: [first, ...rest], tip, label: at }, label) {
  return svg(
    "g.edge",
    svg("path.line", { d: `M${first}C${rest.join(" ")}` }),
    arrowHead(tip, rest.at(-1)),
    at && svg("text", { x: at[0], y: at[1] }, label),
  );
}

/**
 * Lays out nodes `{id, width, height, round}` and edges `{id, from, to, label, upwards}`.
 * Gives a drawing for a viewport, with a group for each `id`; those of nodes are empty.
 */
export async function diagram(nodes, edges, settings = "") {
  const position = new Map(nodes.map(({ id }, index) => [id, index]));
  const labels = edges.map(({ label }) => clipped(label ?? "", 40));
  const sized = edges.map(({ from, to, upwards }, index) => ({
    from: position.get(from),
    to: position.get(to),
    upwards,
    width: labels[index] && textWidth(labels[index]) + 6,
    height: 14,
  }));
  const placed = await layout(nodes, sized, settings);
  const drawing = {
    width: placed.width,
    height: placed.height,
    centres: new Map(nodes.map(({ id }, index) => [id, placed.nodes[index]])),
    nodes: new Map(
      nodes.map(({ id }, index) => [id, svg("g.node", { transform: `translate(${placed.nodes[index]})` })]),
    ),
    edges: new Map(
      edges.map(({ id }, index) => [id, placed.edges[index] ? drawEdge(placed.edges[index], labels[index]) : svg("g")]),
    ),
  };
  drawing.element = svg("svg.diagram", [...drawing.edges.values()], [...drawing.nodes.values()]);
  return drawing;
}

export const centredBox = ({ width, height }, rx = 5) =>
  svg("rect", { x: -width / 2, y: -height / 2, width, height, rx });

/** Sets all classes of a node or edge but its first. */
export function mark(group, ...classes) {
  group.setAttribute("class", [group.classList[0], ...classes].filter(Boolean).join(" "));
}

/** Graphviz sizes its boxes for Helvetica, so a wider font in its place is made smaller. */
function fitText(element) {
  const alphabet = "abcdefghijklmnopqrstuvwxyz";
  const inHelvetica = { normal: 153, bold: 167 };
  for (const text of element.querySelectorAll("text")) {
    const weight = text.getAttribute("font-weight") === "bold" ? "bold" : "normal";
    text.setAttribute("font-family", "Helvetica, Arial, sans-serif");
    text.setAttribute(
      "font-size",
      text.getAttribute("font-size") * Math.min(1, inHelvetica[weight] / textWidth(alphabet, weight)),
    );
  }
  return element;
}

/** A viewport on a picture in DOT. */
export function dotView(dot, kind) {
  const viewport = new Viewport(kind);
  viewport.show(
    picture(dot).then((element) => ({
      element: fitText(element),
      width: element.viewBox.baseVal.width,
      height: element.viewBox.baseVal.height,
    })),
  );
  return viewport.element;
}
