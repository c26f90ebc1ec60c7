// `equiv` on the test in a .pi file.

import { badge, counted, fill, h, keepingFocus, listed, note, omission, section, table, tabs } from "page/dom.js";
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
  const board = h("ol.rounds", { tabindex: -1 });
  const show = (path) =>
    keepingFocus(board, board, () =>
      fill(
        board,
        path.map((index, depth) => round(path, index, depth)),
      ),
    );
  function round(path, index, depth) {
    const { left, right, mover, action, next } = rounds[index];
    const other = mover === "left" ? "right" : "left";
    const reply = (target) =>
      h(
        "button",
        { "aria-pressed": target === path[depth + 1], onclick: () => show([...path.slice(0, depth + 1), target]) },
        rounds[target]
          ? h("code", mover ? rounds[target][other] : `${rounds[target].left} and ${rounds[target].right}`)
          : "not written out",
        !rounds[target] && { disabled: "" },
      );
    const side = (name, process) => h("div", h("h4", name), h(mover === name ? "pre.mover" : "pre", process));
    return h(
      "li",
      h("div.pair", side("left", left), side("right", right)),
      h(
        "div.bindings",
        mover ? `The attacker makes the ${mover} do` : "The attacker chooses",
        h("span.chip", action),
        next.length > 0
          ? mover
            ? `You answer with the ${other}. Click what it becomes:`
            : "You go on with:"
          : badge("finding", mover ? `You lose: the ${other} cannot answer` : "You lose: you have no move"),
      ),
      h("div.switcher.answers", next.map(reply)),
    );
  }
  show(rounds.length > 0 ? [0] : []);
  const replacements = Object.entries(substitution).map(([name, by]) => `${name} := ${by}`);
  return [
    note(
      h("b", "You are the defender. "),
      "The attacker moves one process, and you must match that move with the other. ",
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
