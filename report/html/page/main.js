import { check } from "page/check.js";
import { compare } from "page/compare.js";
import { assumption, fill, folded, h } from "page/dom.js";
import { equiv } from "page/equiv.js";
import { explore } from "page/explore.js";
import { hasGraphviz, WITHOUT_GRAPHVIZ } from "page/graphviz.js";
import { live, simulate } from "page/live.js";
import { reportPages } from "page/views.js";

export function main() {
  const data = JSON.parse(document.getElementById("data").textContent);
  // Each kind of report gives `{headline, summary, sections}`, and perhaps an `aside`.
  const pages = { explore, compare, check, equiv, simulate, live };
  const make = reportPages.find(({ suits }) => suits(data))?.make ?? pages[data.command];
  const page = make(data);
  const commandLine = data.command_line || `graft ${data.command} ${data.input}`;
  const summaries = new Map(
    data.models?.filter(({ summary }) => summary).map((model) => [model.semantics, model.summary]),
  );

  document.title = `${page.headline} · ${commandLine}`;
  if (!hasGraphviz) fill(document.querySelector("footer"), `Made by graft. ${WITHOUT_GRAPHVIZ}`);
  fill(
    document.querySelector("main"),
    h(
      `header.verdict.${data.verdict ?? "live"}`,
      h(
        "div",
        h("p.command", commandLine),
        h("h1", page.headline),
        h("p", page.summary),
        [...summaries].map(([name, summary]) => h("p.note", h("b", `${name}: `), summary)),
        data.notes?.map(({ kind, text }) =>
          kind === "Assumed" ? assumption(text) : h("p.note", h("b", `${kind}: `), text),
        ),
      ),
      page.aside,
    ),
    page.sections,
    data.text && folded("The report as text", () => h("pre", data.text)),
  );
}
