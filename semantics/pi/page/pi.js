// `equiv` on the test in a .pi file.

import { badge, counted, fill, h, listed, note, omission, section, table, tabs } from "page/dom.js";
import { whyStopped } from "page/explore.js";
import { reportPages } from "page/views.js";

const answer = (holds) =>
  holds === null ? badge("unknown", "unknown") : holds ? badge("clean", "yes") : badge("finding", "no");

function ground({ implied_by, states, stop_reason, cancelled }) {
  if (implied_by) return `follows from ${implied_by}`;
  const stop = ["complete", "observer"].includes(stop_reason) ? "" : `; stopped ${whyStopped({ stop_reason })}`;
  return `${counted(states, "state")}${cancelled ? ", with components cancelled" : ""}${stop}`;
}

/** The reader plays the defender against the attacker's strategy. */
function game({ substitution, rounds }) {
  const board = h("ol.rounds");
  const show = (path) =>
    fill(
      board,
      path.map((index, depth) => {
        const { left, right, mover, action, next } = rounds[index];
        const other = mover === "left" ? "right" : "left";
        const reply = (target, position) =>
          h(
            "button",
            { "aria-pressed": target === path[depth + 1], onclick: () => show([...path.slice(0, depth + 1), target]) },
            rounds[target] ? `answer ${position + 1}` : "not written out",
            !rounds[target] && { disabled: "" },
          );
        return h(
          "li",
          h(
            "div.pair",
            h(mover === "left" ? "pre.mover" : "pre", left),
            h(mover === "right" ? "pre.mover" : "pre", right),
          ),
          h(
            "div.bindings",
            mover ? `The ${mover} does` : "The attacker chooses",
            h("span.chip", action),
            next.length > 0
              ? h("div.switcher", next.map(reply))
              : badge("finding", mover ? `the ${other} cannot answer` : "the defender has no move"),
          ),
        );
      }),
    );
  const opening = new Set([0]);
  for (const index of opening) if (rounds[rounds[index]?.next[0]]) opening.add(rounds[index].next[0]);
  show(rounds.length > 0 ? [...opening] : []);
  const replacements = Object.entries(substitution).map(([name, by]) => `${name} := ${by}`);
  return [
    note(
      `The attacker wins${replacements.length > 0 ? ` after substituting ${listed(replacements)}` : ""}, whichever answer you choose. Processes are shown up to renaming.`,
    ),
    board,
  ];
}

function relation(found) {
  return [
    note(
      `The defender keeps to these pairs, each up to renaming.${found.complete ? "" : " A limit was reached before all were written out."}`,
    ),
    table(
      ["left", "right"],
      found.pairs.map(({ left, right }) => [h("code", left), h("code", right)]),
    ),
    omission(found, "pairs"),
  ];
}

function pi({ report: { results, details } }) {
  const names = Object.keys(details);
  const under = (holds) => names.filter((name) => results[name] === holds);
  const [holding, failing, open] = [under(true), under(false), under(null)];
  const scope = (some) => (some.length === 1 ? some[0] : `${some.length} of ${names.length} equivalences`);
  const parts = (key, make) =>
    names
      .filter((name) => details[name][key])
      .map((name) => [name, () => [h("h3", `Under ${name}`), make(details[name][key])]]);
  const [games, relations] = [parts("strategy", game), parts("relation", relation)];
  return {
    headline:
      failing.length > 0
        ? `Not equivalent under ${scope(failing)}`
        : open.length > 0
          ? "No verdict"
          : `Equivalent under ${scope(holding)}`,
    summary: [
      holding.length > 0 && holding.length < names.length && `Equivalent under ${listed(holding)}. `,
      open.length > 0 && `A limit left ${scope(open)} undecided.`,
    ],
    sections: [
      section(
        "Equivalences",
        table(
          ["", "holds", ""],
          names.map((name) => [name, answer(results[name]), h("small", ground(details[name]))]),
        ),
      ),
      games.length > 0 && section("How they differ", tabs(games)),
      relations.length > 0 && section("Why they are alike", tabs(relations)),
    ],
  };
}

reportPages.push({ suits: ({ command, report }) => command === "equiv" && "details" in report, make: pi });
