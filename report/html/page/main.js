import { check } from "page/check.js";
import { compare } from "page/compare.js";
import { fill, folded, h } from "page/dom.js";
import { equiv } from "page/equiv.js";
import { explore } from "page/explore.js";
import { pi } from "page/pi.js";
import { ports } from "page/ports.js";

/** Each different remark under `key`, wherever it stands in the report. */
function remarks(json, key) {
  if (typeof json !== "object" || json === null) return [];
  return [...new Set([...(json[key] ?? []), ...Object.values(json).flatMap((value) => remarks(value, key))])];
}

const data = JSON.parse(document.getElementById("data").textContent);
const { report } = data;
// Each kind of report gives `{headline, summary, sections}`, and perhaps `subject`, `assumptions` and `aside`.
const page = { explore, compare, check, equiv: report.details ? pi : equiv, ports }[data.command](data);
const subject = [page.subject ?? data.input, report.semantics && `under ${report.semantics}`].filter(Boolean).join(" ");

document.title = `${page.headline} · graft ${data.command} ${subject}`;
fill(
  document.querySelector("main"),
  h(
    `header.verdict.${data.verdict}`,
    h(
      "div",
      h("p.command", h("b", `graft ${data.command}`), " ", subject),
      h("h1", page.headline),
      h("p", page.summary),
      [...(page.assumptions ?? []), ...remarks(report, "assumptions")].map((text) =>
        h("p.note", h("b", "Assumed: "), text),
      ),
      remarks(report, "warnings").map((text) => h("p.note", h("b", "Warning: "), text)),
    ),
    page.aside,
  ),
  page.sections,
  folded("The report as text", () => h("pre", data.text)),
);
