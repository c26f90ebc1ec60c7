// Graphviz runs in a worker, so that the page answers while a large graph is laid out.

const SERVER = `
const viz = Viz.instance();
onmessage = async ({ data: { dot, options }, ports: [reply] }) => {
  try {
    reply.postMessage({ text: (await viz).renderString(dot, options) });
  } catch (error) {
    reply.postMessage({ failure: String(error) });
  }
};`;

const base64 = document.getElementById("graphviz").textContent.trim();
export const hasGraphviz = base64 !== "";
export const WITHOUT_GRAPHVIZ =
  "Graphs are not drawn, since this graft was built without the layout library Viz.js. See docs/install.md.";

async function startWorker() {
  const packed = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  const library = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"))).blob();
  return new Worker(URL.createObjectURL(new Blob([library, ";", SERVER], { type: "text/javascript" })));
}

let worker;
let jobs = 0;

async function render(dot, options) {
  if (!hasGraphviz) throw new Error(WITHOUT_GRAPHVIZ);
  document.body.setAttribute("aria-busy", ++jobs > 0);
  const { port1, port2 } = new MessageChannel();
  (await (worker ??= startWorker())).postMessage({ dot, options }, [port2]);
  const { data } = await new Promise((resolve) => (port1.onmessage = resolve));
  document.body.setAttribute("aria-busy", --jobs > 0);
  if (data.failure) throw new Error(`Graphviz could not lay this out: ${data.failure}`);
  return data.text;
}

/** An SVG element for a graph in DOT. */
export async function picture(dot) {
  const font = { fontname: "Helvetica" };
  const text = await render(dot, {
    format: "svg",
    graphAttributes: { ...font, bgcolor: "transparent" },
    nodeAttributes: font,
  });
  const element = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  element.querySelectorAll("title").forEach((title) => title.remove());
  return document.importNode(element, true);
}

const point = (text) => text.split(",").slice(-2).map(Number);

/**
 * Places nodes `{width, height, round}` and edges `{from, to, upwards, width, height}`, whose size is their label's.
 * Only numbers reach Graphviz. Gives the size, each node's centre, and each edge's spline, tip and label centre.
 */
export async function layout(nodes, edges, settings) {
  const inches = (points) => (points / 72).toFixed(3);
  const space = ({ width, height }) =>
    `label=<<table border="0" cellspacing="0" cellpadding="0"><tr><td width="${width}" height="${height}"></td></tr></table>>`;
  const dot = `digraph {
    graph [nodesep=0.25, ranksep=0.3, nslimit=4, nslimit1=4, ${settings}]; node [label="", fixedsize=true]; edge [arrowsize=0.7];
    ${nodes.map((node, index) => `${index} [width=${inches(node.width)}, height=${inches(node.height)}, shape=${node.round ? "ellipse" : "box"}];`).join("")}
    ${edges.map((edge, index) => `${edge.upwards ? `${edge.to} -> ${edge.from}` : `${edge.from} -> ${edge.to}`} [id=${index} ${edge.width ? space(edge) : ""} ${edge.upwards ? "dir=back" : ""}];`).join("")}
  }`;
  const graph = JSON.parse(await render(dot, { format: "json0" }));
  const [, , width, height] = graph.bb.split(",").map(Number);
  const flipped = (text) => [point(text)[0], height - point(text)[1]];
  const placed = { width, height, nodes: [], edges: [] };
  for (const node of graph.objects ?? []) placed.nodes[node.name] = flipped(node.pos);
  for (const edge of (graph.edges ?? []).filter(({ pos }) => pos)) {
    const [tip, ...spline] = edge.pos.split(" ").map(flipped);
    placed.edges[edge.id] = {
      tip,
      spline: edges[edge.id].upwards ? spline.reverse() : spline,
      label: edge.lp && flipped(edge.lp),
    };
  }
  return placed;
}
