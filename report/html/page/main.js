import { check } from "page/check.js";
import { compare } from "page/compare.js";
import { fill, folded, h } from "page/dom.js";
import { equiv } from "page/equiv.js";
import { explore } from "page/explore.js";
import { hasGraphviz, WITHOUT_GRAPHVIZ } from "page/graphviz.js";
import { reportPages } from "page/views.js";

export function main() {
  const data = JSON.parse(document.getElementById("data").textContent);
  // Each kind of report gives `{headline, summary, sections}`, and perhaps `subject` and `aside`.
  const make = reportPages.find(({ suits }) => suits(data))?.make ?? { explore, compare, check, equiv }[data.command];
  const page = make(data);
  const { semantics } = data.report;
  const subject = [page.subject ?? data.input, semantics && `under ${semantics}`].filter(Boolean).join(" ");

  document.title = `${page.headline} · graft ${data.command} ${subject}`;
  if (!hasGraphviz) fill(document.querySelector("footer"), `Made by graft. ${WITHOUT_GRAPHVIZ}`);
  fill(
    document.querySelector("main"),
    h(
      `header.verdict.${data.verdict}`,
      h(
        "div",
        h("p.command", h("b", `graft ${data.command}`), " ", subject),
        h("h1", page.headline),
        h("p", page.summary),
        data.notes.map(({ kind, text }) => h("p.note", h("b", `${kind}: `), text)),
      ),
      page.aside,
    ),
    page.sections,
    folded("The report as text", () => h("pre", data.text)),
  );
}
