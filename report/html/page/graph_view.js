// A state as a graph. Neighbouring frames of a run share one layout, so that only what a step changes moves the eye.

import { centredBox, diagram, mark, textWidth } from "page/diagram.js";
import { clipped, counted, fill, h, key, svg } from "page/dom.js";
import { Viewport } from "page/viewport.js";

const LINE = 15;
const MOST_BOXES = 120;
const MOST_ARROWS = 300;
const MOST_ROWS = 12;
/** Edges into a larger static part read better as rows than as arrows. */
const SMALL_STATIC_PART = 40;
const SIGNS = { created: "+ ", deleted: "− " };

const hasChanged = (box) => [box, ...box.rows].some(({ fate }) => SIGNS[fate]);
const isNode = (target) => typeof target === "number";

/** The boxes `{fate, rows}` and the arrows' fates of the current frame, by number. */
function contentOf(frames, withStatic) {
  const boxes = new Map([...frames.fates(frames.nodes)].map(([node, fate]) => [node, { fate, rows: [] }]));
  const boxOf = (node) => boxes.get(node) ?? boxes.set(node, { fate: "static", rows: [] }).get(node);
  const arrows = new Map();
  const edges = frames.fates(frames.edges);
  const folds = !withStatic && frames.staticNodes.size > SMALL_STATIC_PART;
  if (withStatic) {
    frames.staticNodes.forEach(boxOf);
    for (const id of frames.staticEdges) edges.set(id, "static");
  }
  for (const id of edges.keys()) boxOf(frames.edges.items[id][0]);
  for (const [id, fate] of edges) {
    const [source, label, target] = frames.edges.items[id];
    if (isNode(target) && (boxes.has(target) || !folds)) {
      boxOf(target);
      arrows.set(id, fate);
      continue;
    }
    const value = target === null ? "" : isNode(target) ? ` → ${frames.caption(target)}` : ` = ${target}`;
    const sign = fate === boxes.get(source).fate ? "" : (SIGNS[fate] ?? "");
    boxes.get(source).rows.push({ label, fate, text: clipped(sign + label + value, 44) });
  }
  for (const box of boxes.values()) box.rows = tidied(box.rows);
  return nearChanges(frames, { boxes, arrows, total: boxes.size });
}

function tidied(rows) {
  rows.sort((left, right) => left.label.localeCompare(right.label) || right.fate.localeCompare(left.fate));
  if (rows.length <= MOST_ROWS) return rows;
  const changedFirst = [...rows.filter(({ fate }) => SIGNS[fate]), ...rows.filter(({ fate }) => !SIGNS[fate])];
  return [...changedFirst.slice(0, MOST_ROWS - 1), { fate: "static", text: `and ${rows.length - MOST_ROWS + 1} more` }];
}

/** Cuts a graph that is too large to read down to what lies nearest to the changes. */
function nearChanges(frames, { boxes, arrows, total }) {
  if (boxes.size <= MOST_BOXES && arrows.size <= MOST_ARROWS) return { boxes, arrows, total };
  const neighbours = new Map([...boxes.keys()].map((node) => [node, []]));
  const order = new Set([...boxes].filter(([, box]) => hasChanged(box)).map(([node]) => node));
  for (const [id, fate] of arrows) {
    const [source, , target] = frames.edges.items[id];
    neighbours.get(source).push(target);
    neighbours.get(target).push(source);
    if (SIGNS[fate]) order.add(source).add(target);
  }
  const kept = new Map();
  const others = boxes.keys();
  const queue = order.values();
  let links = 0;
  while (kept.size < Math.min(boxes.size, MOST_BOXES / 2) && links < MOST_ARROWS / 2) {
    while (order.size === kept.size) order.add(others.next().value);
    const node = queue.next().value;
    kept.set(node, boxes.get(node));
    links += neighbours.get(node).filter((other) => kept.has(other)).length;
    for (const other of neighbours.get(node)) order.add(other);
  }
  const within = ([id]) => kept.has(frames.edges.items[id][0]) && kept.has(frames.edges.items[id][2]);
  return { boxes: kept, arrows: new Map([...arrows].filter(within).slice(0, MOST_ARROWS)), total };
}

/** Edges, never shown, that put the nodes without edges into a grid. Graphviz would give them one long row. */
function stacking(nodes, edges) {
  const linked = new Set(edges.flatMap(({ from, to }) => [from, to]));
  const loners = nodes.map(({ id }) => id).filter((id) => !linked.has(id));
  const columns = Math.max(4, Math.ceil(Math.sqrt(loners.length)));
  return loners.slice(columns).map((to, index) => ({ id: {}, from: loners[index], to }));
}

export class GraphView {
  title = "Graph";

  constructor(frames) {
    this.frames = frames;
    this.scenes = [[], []];
    this.viewport = new Viewport();
    this.toggle = h("input", { type: "checkbox", onchange: () => this.show(this.frame, this.match) });
    this.remark = h("span");
    this.element = h(
      "div.view",
      this.viewport.element,
      h(
        "div.legend",
        frames.staticNodes.size > 0 &&
          h("label", this.toggle, `static part${frames.isWhole ? "" : " (the nearest of it)"}`),
        this.remark,
        frames.isRun && [key("created"), key("deleted"), key("matched")],
      ),
    );
  }

  /** Keeps the choices that the reader has made in the view that this one replaces. */
  takeOver(earlier) {
    this.toggle.checked = earlier?.toggle.checked;
    this.viewport.element.classList.toggle("whole", Boolean(earlier?.viewport.element.matches(".whole")));
  }

  #heading(node) {
    const { frames } = this;
    const isSerial = /#\d+$|^n\d+$/.test(frames.name(node));
    const [name, type] = [isSerial ? frames.translated(frames.caption(node)) : frames.name(node), frames.type(node)];
    return clipped(!type || name.startsWith(`${type}#`) ? name : `${name} : ${type}`, 44);
  }

  #size(node, rows) {
    const width = Math.max(textWidth(this.#heading(node), "bold"), ...rows.map(({ text }) => textWidth(text)));
    return { width: width + 16, height: LINE * (rows.length + 1) + 10 };
  }

  /** The layout of this frame and of as many around it as leave the picture readable. */
  #scene(frame, withStatic) {
    const scenes = this.scenes[Number(withStatic)];
    if (scenes[frame]) return scenes[frame];
    const [sizes, arrows, members] = [new Map(), new Set(), []];
    let room = 40;
    const admit = (next) => {
      const content = contentOf(this.frames.seek(next), withStatic);
      const own = content.boxes.size + content.arrows.size;
      const fresh =
        [...content.boxes.keys()].filter((node) => !sizes.has(node)).length +
        [...content.arrows.keys()].filter((id) => !arrows.has(id)).length;
      room = Math.max(room, 1.3 * own);
      if (sizes.size + arrows.size + fresh > room) return false;
      for (const [node, { rows }] of content.boxes) {
        const [size, known] = [this.#size(node, rows), sizes.get(node) ?? { width: 0, height: 0 }];
        sizes.set(node, {
          id: node,
          width: Math.max(size.width, known.width),
          height: Math.max(size.height, known.height),
        });
      }
      for (const id of content.arrows.keys()) arrows.add(id);
      return members.push(next);
    };
    admit(frame);
    for (const direction of this.frames.isRun ? [-1, 1] : []) {
      let next = frame + direction;
      while (next >= 0 && next < this.frames.length && !scenes[next] && admit(next)) next += direction;
    }
    const edges = [...arrows].map((id) => {
      const [from, label, to] = this.frames.edges.items[id];
      return { id, from, to, label };
    });
    const nodes = [...sizes.values()].sort((left, right) =>
      this.#heading(left.id).localeCompare(this.#heading(right.id), "en", { numeric: true }),
    );
    const scene = diagram(nodes, [...edges, ...stacking(nodes, edges)]).then((drawing) => ({ ...drawing, sizes }));
    for (const next of members) scenes[next] = scene;
    return scene;
  }

  #paintBox(group, node, { rows }, room, variables) {
    const size = { width: room.width, height: room.height };
    const top = -(LINE * rows.length) / 2;
    fill(
      group,
      centredBox(size),
      svg("text.heading", { y: top }, this.#heading(node)),
      rows.map(({ text, fate }, index) =>
        svg(`text.row.${fate}`, { x: 8 - size.width / 2, y: top + LINE * (index + 1) }, text),
      ),
      variables && svg("text.variable", { x: -size.width / 2, y: -size.height / 2 - 8 }, variables.join(", ")),
    );
  }

  /** Whether there is nothing else to see, or a small static part holds a matched node that nothing else shows. */
  #needsStatic(frame, match) {
    const { frames } = this;
    const { boxes } = contentOf(frames.seek(frame), false);
    const isMissed = (node) => !boxes.has(node) && match?.bindings.some(([, value]) => value === frames.name(node));
    return boxes.size === 0 || (frames.staticNodes.size <= SMALL_STATIC_PART && [...frames.staticNodes].some(isMissed));
  }

  /** `match` is a rule application, whose nodes are marked with their variables. */
  async show(frame, match) {
    Object.assign(this, { frame, match });
    const withStatic = this.toggle.checked || this.#needsStatic(frame, match);
    const { boxes, arrows, total } = contentOf(this.frames.seek(frame), withStatic);
    fill(this.remark, boxes.size < total && `${boxes.size} of ${counted(total, "node")}, those nearest to the change`);
    const drawing = await this.viewport.show(this.#scene(frame, withStatic));
    if (!drawing || frame !== this.frame || match !== this.match) return;
    if (drawing.nodes.size === 0) this.viewport.say("This graph is empty.");
    const matched = [];
    for (const [node, group] of drawing.nodes) {
      const variables = match?.bindings
        .filter(([, value]) => value === this.frames.name(node))
        .map(([variable]) => variable);
      const box = boxes.get(node) ?? { fate: this.frames.staticNodes.has(node) ? "static" : "absent", rows: [] };
      this.#paintBox(group, node, box, drawing.sizes.get(node), variables?.length > 0 && variables);
      if (variables?.length > 0) matched.push(node);
      mark(group, box.fate, variables?.length > 0 && "matched");
    }
    for (const [id, group] of drawing.edges) mark(group, arrows.get(id) ?? "absent");
    const changed = [...boxes].filter(([, box]) => hasChanged(box)).map(([node]) => node);
    const wanted = matched.length > 0 ? matched : changed;
    if (wanted.length > 0) this.viewport.lookAt(wanted.map((node) => drawing.centres.get(node)));
  }
}
