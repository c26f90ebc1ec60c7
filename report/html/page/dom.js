// Elements and phrases. Text enters the page as text nodes only, so no label is ever read as markup.

function build(element, classes, content) {
  element.classList.add(...classes.filter(Boolean));
  for (const item of content.flat(Infinity)) {
    if (item instanceof Node || typeof item === "string" || typeof item === "number") {
      element.append(item);
    } else {
      for (const [name, value] of Object.entries(item || {})) {
        name.startsWith("on") ? element.addEventListener(name.slice(2), value) : element.setAttribute(name, value);
      }
    }
  }
  return element;
}

/** `h("p.note", {title: "x"}, "text", child)`: objects are attributes or listeners, and false or null is skipped. */
export function h(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElement(tag), classes, content);
}

export function svg(selector, ...content) {
  const [tag, ...classes] = selector.split(".");
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, content);
}

export function fill(element, ...content) {
  element.replaceChildren();
  return build(element, [], content);
}

export const number = (value) => value.toLocaleString("en");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const listed = (names, type = "conjunction") => new Intl.ListFormat("en-GB", { type }).format(names);
export const clipped = (text, most) => (text.length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

export const note = (...content) => h("p.note", content);
export const section = (title, ...content) => h("section", h("h2", title), content);
export const badge = (kind, text) => h(`span.badge.${kind}`, text);
export const button = (sign, title, onclick) => h("button", { title, "aria-label": title, onclick }, sign);
/** An entry of a diagram's legend. */
export const key = (kind, text = kind) => h(`span.key.${kind}`, text);

const MERGED_STEPS = ": steps that no other process can see or disturb are joined to the step before them. With ";

export const assumption = (text) =>
  h(
    "p.note",
    h("b", "Assumed: "),
    text,
    text.startsWith("merged steps") && [MERGED_STEPS, h("code.option", "--steps fine"), ", each is a step of its own."],
  );

/** Runs `refill`. If that removes the element with the focus, the button that takes its place gets it, or `fallback`. */
export function keepingFocus(container, fallback, refill) {
  const buttons = () => [...container.querySelectorAll("button:enabled")];
  const position = buttons().indexOf(document.activeElement);
  refill();
  if (position >= 0) (buttons()[position] ?? buttons().at(-1) ?? fallback)?.focus({ preventScroll: true });
}

export function table(heads, rows) {
  const body = rows.map(([head, ...cells]) =>
    h(
      "tr",
      h("th", head),
      cells.map((cell) => h("td", cell)),
    ),
  );
  return h(
    "div.table",
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          heads.map((head) => h("th", head)),
        ),
      ),
      h("tbody", body),
    ),
  );
}

/** Says how much of `object[list]` the page leaves out. */
export function omission(object, list) {
  const count = object[`${list}_count`];
  return count && note(`These are the first ${number(object[list].length)} of ${number(count)}; --json lists all.`);
}

/** A part that is built when it is first opened. */
export function folded(title, make) {
  const details = h("details", h("summary", title));
  details.addEventListener("toggle", () => build(details, [], [make()]), { once: true });
  return details;
}

/** Buttons of which one is pressed. `choose` is told its position, at first too. */
export function switcher(titles, choose, first = 0) {
  const buttons = titles.map((title, index) => h("button", { onclick: () => press(index) }, title));
  function press(chosen) {
    buttons.forEach((choice, index) => choice.setAttribute("aria-pressed", index === chosen));
    choose(chosen);
  }
  press(first);
  return h("div.switcher", buttons);
}

/** One of several `[title, make]` parts at a time. */
export function tabs(parts) {
  if (parts.length <= 1) return parts[0]?.[1]();
  const made = [];
  const panel = h("div");
  const show = (index) => fill(panel, (made[index] ??= parts[index][1]()));
  return [
    switcher(
      parts.map(([title]) => title),
      show,
    ),
    panel,
  ];
}
