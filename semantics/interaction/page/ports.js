import { dotView } from "page/diagram.js";
import { badge, h, note, number, omission, section, table } from "page/dom.js";
import { errorSections, runHeadline, runSummary, whyStopped } from "page/explore.js";
import { reportPages } from "page/views.js";

const KINDS = { holds: "clean", fails: "finding", unchecked: "unknown", obligations: "unknown" };

function failure({ subject, reason, trace, details, alike }) {
  return h(
    "div.failure",
    h("p", h("b", subject), subject && ". ", reason, alike > 0 && h("small", `and ${number(alike)} alike`)),
    trace.length > 0 &&
      h(
        "div.word",
        trace.map((label) => h("span.chip", label)),
      ),
    details.length > 0 &&
      h(
        "div.bindings",
        details.map((line) => h("span.chip", line)),
      ),
  );
}

const premise = (item) =>
  h(
    "li",
    badge(KINDS[item.status], item.status),
    h(
      "div",
      item.statement,
      item.failures.map(failure),
      omission(item, "failures"),
      item.obligations.map((line) => note(line)),
      omission(item, "obligations"),
    ),
  );

function pairs(report) {
  const answer = (value) => (value === null ? badge("unknown", "?") : value ? "yes" : badge("finding", "no"));
  const rows = report.pairs.map((pair) => [
    pair.left,
    pair.right,
    pair.states ?? "?",
    ...[pair.left_neutral, pair.right_neutral, pair.compatible].map(answer),
  ]);
  return [
    table(["port A", "port B", "states", "A neutral for B", "B neutral for A", "compatible"], rows),
    omission(report, "pairs"),
  ];
}

function verdict(report) {
  if (report.fallback)
    return [
      runHeadline(report.fallback),
      `The proof failed (${report.verdict}), so the global behaviour was searched. ${runSummary(report.fallback)}`,
    ];
  if (report.verdict === "proved") return ["Proved: the system has no deadlock", "Every premise holds."];
  if (report.verdict === "unknown") return ["No verdict", `A check stopped ${whyStopped(report)}.`];
  if (report.verdict === "open-obligations")
    return ["Not proved yet", "The system has no deadlock if its grey boxes meet their obligations."];
  return [`Not proved: ${report.verdict}`, "A failed premise is not a deadlock."];
}

function ports({ report, picture, models }) {
  const [headline, summary] = verdict(report);
  return {
    headline,
    summary,
    sections: [
      report.fallback && errorSections(report.fallback, models[0]),
      section("Premises", h("ol.panel.premises", report.premises.map(premise))),
      section(
        "Communication graphs",
        picture ? h("div.view", dotView(picture, "tall")) : note("They are too large to draw."),
      ),
      report.pairs.length > 0 && section("Pairs of ports", pairs(report)),
    ],
  };
}

reportPages.push({ suits: ({ command }) => command === "ports", make: ports });
