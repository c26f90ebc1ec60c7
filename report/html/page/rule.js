import { dotView } from "page/diagram.js";
import { h } from "page/dom.js";

const LINE_KINDS = [
  [/^\s*\/\//, "comment"],
  [/^\s*\+ /, "created"],
  [/^\s*- /, "deleted"],
  [/^\s*not\b/, "error"],
];

function listing(text) {
  const kindOf = (line) => LINE_KINDS.find(([pattern]) => pattern.test(line))?.[1] ?? "";
  return h(
    "pre",
    text.split("\n").map((line) => h(`span.${kindOf(line)}`, line, "\n")),
  );
}

/** The text and picture of each rule of that name. */
export function ruleCards(model, name) {
  const rules = model.rules.filter((rule) => rule.name === name);
  return rules.map(({ text, place, dot }) =>
    h("div.rule", h("div", h("h4", place), listing(text)), dot && dotView(dot, "small")),
  );
}

/** The source around `file:line`. */
export function excerpt(run, place) {
  const found = Object.hasOwn(run.excerpts, place) && run.excerpts[place];
  if (!found) return null;
  const row = (text, index) =>
    h(found.first + index === found.line ? "span.line.now" : "span.line", h("i", found.first + index), text, "\n");
  return h(
    "div",
    h("h4", place),
    h("pre.source", found.lines.slice(0, found.lines.findLastIndex(Boolean) + 1).map(row)),
  );
}
