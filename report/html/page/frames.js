// Reads what report/html/frames.hpp writes.

/** Numbered items, of which each frame toggles some. */
class Track {
  constructor({ items, changes }) {
    Object.assign(this, { items, changes, present: new Set() });
  }

  toggle(frame) {
    for (const id of this.changes[frame]) this.present.delete(id) || this.present.add(id);
  }
}

export class Frames {
  /** Unless it `isRun`, its frames are unrelated states, and nothing counts as created or deleted. */
  constructor(json, isRun = true) {
    this.nodes = new Track(json.nodes);
    this.edges = new Track(json.edges);
    this.processes = new Track(json.processes);
    this.staticNodes = new Set(json.static.nodes);
    this.staticEdges = json.static.edges;
    this.isWhole = json.static.is_whole;
    this.isRun = isRun;
    this.length = json.nodes.changes.length;
    this.frame = -1;
    this.aliases = new Map(
      isRun ? this.processes.items.map(({ node, name }) => [node, name]).filter(([, name]) => name) : [],
    );
    this.leaving = this.nodes.items.map(() => []);
    for (const id of this.staticEdges) this.leaving[this.edges.items[id][0]].push(id);
  }

  seek(frame) {
    while (this.frame !== frame) {
      const toggled = this.frame < frame ? ++this.frame : this.frame--;
      for (const track of [this.nodes, this.edges, this.processes]) track.toggle(toggled);
    }
    return this;
  }

  /** What the track has in this frame or had in the one before, each with "", "created" or "deleted". */
  fates(track) {
    const fates = new Map([...track.present].map((id) => [id, ""]));
    if (this.isRun && this.frame > 0) {
      for (const id of track.changes[this.frame]) fates.set(id, track.present.has(id) ? "created" : "deleted");
    }
    return fates;
  }

  /** The current frame in a form that another `Frames` gives too if it has the same graph, with the same names. */
  spelling() {
    const edge = ([source, label, target]) => [
      this.name(source),
      label,
      typeof target === "number" ? this.name(target) : target,
    ];
    const nodes = [...this.nodes.present].map((id) => this.nodes.items[id]);
    return [...nodes, ...[...this.edges.present].map((id) => edge(this.edges.items[id]))].map(String).sort().join("\n");
  }

  name = (node) => this.nodes.items[node][0];
  type = (node) => this.nodes.items[node][1];
  ofType = (type) => [...this.nodes.items.keys()].filter((node) => this.type(node) === type);

  /** Where static edges with this label lead: to nodes, or to the texts of values. */
  all(node, label) {
    return this.leaving[node]
      .map((id) => this.edges.items[id])
      .filter((edge) => edge[1] === label)
      .map((edge) => edge[2]);
  }

  get = (node, label) => this.all(node, label)[0];

  /** The text, with the nodes of processes going by the names of those. */
  translated = (text) => text.replace(/\w+#\d+/g, (name) => this.aliases.get(name) ?? name);

  /** What a node is called in the user's input. */
  caption(node) {
    const text = ["id", "name", "place", "label"]
      .map((label) => this.get(node, label))
      .find((value) => value?.[0] === '"');
    return text?.replace(/^"|"$/g, "").replace(/\\(["\\])/g, "$1") ?? this.name(node);
  }
}

/** The descriptions of the processes in the current frame, by name. */
export const processesIn = (frames) =>
  [...frames.processes.present]
    .map((id) => frames.processes.items[id])
    .filter(({ name }) => name)
    .sort((left, right) => left.name.localeCompare(right.name, "en", { numeric: true }));

/** The edges `{from, to, phrase, isOnCycle}` of the waits-for graph. */
export function waitsAmong(processes) {
  const waitsOf = new Map(processes.map(({ name, waits }) => [name, waits]));
  const leadsTo = (start, goal) => {
    const seen = new Set([start]);
    for (const name of seen) for (const { process } of waitsOf.get(name) ?? []) seen.add(process);
    return seen.has(goal);
  };
  return processes.flatMap(({ name: from, waits }) =>
    waits.map(({ process: to, phrase }) => ({ from, to, phrase, isOnCycle: leadsTo(to, from) })),
  );
}
