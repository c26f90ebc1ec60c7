import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { after, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { browserName, close, isFirefox, open, page, reportFile, settle, simulate, write } from "./support.mjs";
import { click, count, look, press, scrollTo, text, texts, until } from "./support.mjs";

const COUNTER = "type C { n: int }\nrule up { c: C; c.n < 3; c.n := c.n + 1 }\nstart { :C { n = 0 } }";
const sorted = async (selector) => (await texts(selector)).sort();

async function pickFirstApplication() {
  await page.select(".match select", await page.$eval(".match option", ({ value }) => value));
  await settle();
}

describe(`the page in ${browserName}`, () => {
  after(close);

  it("plays a trace by mouse and keyboard, on a layout that stays", async () => {
    assert.equal(await open(1, "explore", "examples/river.graft"), "Found solved");
    const places = () => page.$$eval(".stage .node", (nodes) => nodes.map((node) => node.getAttribute("transform")));
    const before = await places();
    assert.equal(before.length, 6);
    await click(".steps li", 2);
    await press("ArrowLeft");
    assert.deepEqual(await texts(".controls output"), ["step 1 of 7"]);
    assert.deepEqual(await places(), before);
    assert.deepEqual(await texts(".stage .edge.created"), ["on", "on"]);
    assert.deepEqual(await texts(".stage .edge.deleted"), ["on", "on"]);
    assert.deepEqual(await texts(".match .chip"), ["f = farmer", "c = goat"]);
    assert.deepEqual(await sorted(".stage .matched .heading"), ["farmer : Farmer", "goat : Cargo"]);
    assert.match(await text(".details .rule"), /river\.graft:13rule ferry/);
    assert.deepEqual(await texts(".stage .edge.static"), []);
    await click(".stage .legend input");
    assert.deepEqual(await sorted(".stage .edge.static"), ["across", "across", "eats", "eats"]);
    await press("End");
    assert.deepEqual(await texts(".controls output"), ["step 7 of 7"]);
    assert.equal(await count(".explorer .state"), 10);
    await click(".explorer .state");
    assert.deepEqual(await texts(".explorer .caption .chip"), ["ferry the goat → 1"]);
  });

  it("names the rules that never fired, and claims nothing after a limit", async () => {
    const grammar = write(
      "idle.graft",
      `type C { n: int }
      rule up { c: C; c.n < 3; c.n := c.n + 1 }
      rule idle { c: C; c.n > 7 }
      error bad { c: C; c.n < 0 }
      start { :C { n = 0 } }`,
    );
    assert.equal(await open(0, "explore", grammar), "No error");
    assert.deepEqual(await texts(".bars summary"), ["idlenever fired", "up3"]);
    await click(".explorer .state", 2);
    assert.deepEqual(await texts(".explorer .row"), ["n = 2"]);
    assert.equal(await open(3, "explore", grammar, "--max-depth", "2"), "No verdict");
    assert.deepEqual(await texts(".bars summary"), ["idlenot yet fired", "up2"]);
  });

  it("compares SCOOP's semantics in terms of handlers", async () => {
    assert.equal(
      await open(1, "compare", "examples/scoop/lazy_philosophers", "--semantics", "rq,qoq"),
      "deadlock is reachable under rq, but not under qoq",
    );
    assert.deepEqual(await texts(".verdict .badge"), ["found", "none"]);
    assert.deepEqual(await texts(".side:first-child .deadlocked b"), [
      "PHILOSOPHER#1",
      "PHILOSOPHER#2",
      "PHILOSOPHER#3",
    ]);
    assert.deepEqual(await sorted(".side .waits .edge"), ["FORK#1", "FORK#2", "FORK#3"]);
    assert.deepEqual(await sorted(".side:last-child .subqueue.open"), [
      "PHILOSOPHER#1",
      "PHILOSOPHER#2",
      "PHILOSOPHER#3",
    ]);
    assert.match(await text(".source .now"), /^37\s*separate right_fork as right do/);
    assert.match(await text(".verdict"), /rq: .*qoq: .*With --steps fine/s);
    await scrollTo(".player");
    await look("compare");
    const bottom = await page.$eval(".where", (where) => where.getBoundingClientRect().bottom);
    assert.ok(bottom <= 768, "the controls, the state, the steps and the source are on one screen");
    const startsWithWholeStep = (list) =>
      [...list.children].some(({ offsetTop }) => Math.abs(offsetTop - list.scrollTop) < 1);
    assert.ok(await page.$eval(".steps", startsWithWholeStep));
    assert.ok(!(await texts(".explorer .edge title")).includes("step"));
    await pickFirstApplication();
    assert.doesNotMatch(await text(".source .now"), /^37/);
    await click("button", "Sequence");
    assert.equal(await count(".event.error"), 3);
    await click("button", "Graph");
    await until(".side:first-child .edge.created", "locked_by");
    assert.ok((await page.$eval(".stage .heading", (text) => text.getScreenCTM().a * 12)) >= 10);
    await look("compare-graph");
    await press("ArrowLeft");
    assert.deepEqual(await texts(".controls output"), ["step 9 of 10", "step 9 of 10"]);
  });

  it("sets outcomes against semantics", async () => {
    assert.equal(
      await open(1, "compare", "examples/litmus/sb.litmus", "--semantics", "sc,tso"),
      "The semantics disagree on witness and outcomes",
    );
    assert.deepEqual(await texts("section tbody tr:first-child td"), ["no", "yes"]);
    assert.deepEqual(await texts(".verdict .badge"), ["none", "found"]);
    assert.match(await text("main"), /A run to the outcome .* under tso/);
  });

  it("puts tokens on places", async () => {
    const net = write(
      "net.pnml",
      `<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">
      <place id="p"><initialMarking><text>3</text></initialMarking></place><place id="q"/><transition id="t"/>
      <arc id="a" source="p" target="t"><inscription><text>2</text></inscription></arc><arc id="b" source="t" target="q"/>
      </page></net></pnml>`,
    );
    await open(1, "explore", net);
    const tokens = () =>
      page.$$eval(".stage .place", (places) => places.map((place) => place.querySelectorAll(".token").length));
    assert.deepEqual(await tokens(), [1, 1]);
    assert.deepEqual(await texts(".stage .node.fired"), ["t"]);
    await press("ArrowLeft");
    assert.deepEqual(await tokens(), [3, 0]);
  });

  it("marks the cycle of a counterexample, and names the fairness", async () => {
    const grammar = write(
      "lasso.graft",
      `type C { n: int }
      rule up { c: C; c.n < 3; c.n := c.n + 1 }
      rule back { c: C; c.n == 3; c.n := 2 }
      condition low { c: C; c.n < 2 }
      start { :C { n = 0 } }`,
    );
    assert.equal(await open(1, "check", grammar, "--ltl", "G F low", "--weak-fair", "back"), "Violated: G F low");
    assert.match(await text(".verdict"), /Assumed: weak fairness to back/);
    assert.deepEqual(await texts(".steps li.cycle .number"), ["3", "4"]);
    assert.deepEqual(await texts(".stage .row"), ["− n = 3", "+ n = 2"]);
  });

  it("shows how two inputs differ", async () => {
    assert.match(
      await open(1, "equiv", "examples/buffer/cells.graft", "examples/buffer/queue.aut", "--under", "weak-trace"),
      /^Not equivalent/,
    );
    assert.deepEqual(await texts(".word .chip"), ["put(0)", "pass"]);
    assert.deepEqual(await sorted(".edge.fired > text"), ["pass", "put(0)", "put(0)"]);
  });

  it("plays the attacker of a test in the pi-calculus", async () => {
    const test = write("choice.pi", "TEST a<a>.(b<b>.0 + c<c>.0) WITH (a<a>.b<b>.0 + a<a>.c<c>.0);;");
    assert.equal(await open(1, "equiv", test, "--under", "strong-early"), "Not equivalent under strong-early");
    assert.equal(await count(".rounds li"), 1);
    assert.match(await text("main"), /You are the defender/);
    assert.match(await text(".answers button"), /<[bc]>/);
    await click(".answers button");
    await look("game");
    assert.match(await text(".rounds li:last-child"), /cannot answer/);
  });

  it("shows a failed proof and the search after it", async () => {
    assert.equal(await open(1, "ports", "examples/interaction/round_table.is", "--fallback"), "Found deadlock");
    assert.deepEqual(await texts(".premises .badge"), ["fails", "fails", "holds", "holds", "holds", "holds"]);
    assert.deepEqual(await sorted(".stage .state:is(.current, .created)"), [
      "held",
      "held",
      "held",
      "hungry",
      "hungry",
      "hungry",
    ]);
  });

  it("shows the start and final states of a large state space, and the whole command", async () => {
    const grammar = write("long.graft", `param top = 1\n${COUNTER.replace("3", "top")}`);
    await open(0, "explore", grammar, "--set", "top=400");
    assert.match(await text(".command"), /^graft explore '.*long.graft' --set top=400 /);
    assert.deepEqual(await texts(".samples .row"), ["n = 0"]);
    await look("samples");
    await click("button", "Final after 400 steps");
    assert.deepEqual(await texts(".samples .row"), ["n = 400"]);
  });

  it("marks the match of a rule without named variables", async () => {
    const grammar = write(
      "anonymous.graft",
      "type A { on: flag }\nrule make { :A; + :A { on } }\nrule On { :A { on } }\nstart { a: A }",
    );
    await open(1, "explore", grammar, "--error-rule", "On", "--max-states", "5");
    assert.deepEqual(await texts(".stage .matched .heading"), ["A#1"]);
    await pickFirstApplication();
    assert.deepEqual(await texts(".stage .matched .heading"), ["a : A"]);
  });

  it("shows the step that was chosen, and not a symmetric one", async () => {
    await open(1, "explore", "examples/philosophers.graft");
    await click(".explorer .state");
    assert.ok((await texts(".explorer .heading")).includes("hume : Phil"));
    await click(".explorer button", "take_left(hume)");
    await until(".explorer .edge.created");
    assert.deepEqual(await sorted(".explorer .matched .heading"), ["b : Fork", "hume : Phil"]);
    assert.match(await text(".explorer .rule"), /rule take_left/);
    assert.ok(await page.evaluate(() => document.activeElement.matches(".explorer, .explorer *")), "the focus stays");
    await scrollTo(".explorer");
    await look("explorer");
    await click(".explorer .back");
    assert.equal(await text(".explorer .caption h4"), "State 0");
  });

  it("shows Promela's processes, and says whom a cycle leaves out", async () => {
    await open(1, "check", "examples/promela/peterson.pml", "--claim", "served");
    assert.deepEqual(await texts(".stage .card b"), ["Globals", "User[0]", "User[1]"]);
    assert.match(await text(".stage .card"), /flag\[0\] = /);
    assert.match(await texts(".stage .card").then((all) => all[1]), /peterson\.pml:13ask: flag/);
    assert.match(await text("main"), /User\[0\] never moves in this cycle.*--fair-processes/);
    await look("promela");
    assert.equal(await open(0, "explore", "examples/promela/peterson.pml"), "No error");
    assert.deepEqual(await texts(".never"), []);
    assert.equal(
      await open(1, "check", "examples/promela/peterson.pml", "--set", "HASTY=1", "--no-claims"),
      "Found assertion",
    );
    assert.equal(await count(".player"), 1);
    assert.deepEqual(await sorted(".stage .card small"), ["fails at peterson.pml:19", "peterson.pml:19"]);
    await look("hasty");
  });

  it("draws the fired transition of a large net", async () => {
    const stage = (n) => `<place id="p${n + 1}"/><transition id="t${n}"/>
      <arc id="a${n}" source="p${n}" target="t${n}"/><arc id="b${n}" source="t${n}" target="p${n + 1}"/>`;
    const net = write(
      "chain.pnml",
      `<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">
      <place id="p0"><initialMarking><text>1</text></initialMarking></place>
      ${Array.from({ length: 210 }, (_, n) => stage(n)).join("")}</page></net></pnml>`,
    );
    await open(1, "explore", net);
    assert.deepEqual(await texts(".stage .node.fired"), ["t209"]);
    assert.deepEqual(await sorted(".stage .place"), ["p209", "p210"]);
    await look("net");
  });

  it("obeys the keyboard and a vertical drag", async () => {
    await open(1, "explore", "examples/river.graft");
    await click(".controls button", 0);
    await press(" ");
    assert.deepEqual(await texts(".play"), ["Pause"]);
    await press(" ");
    await click(".stage .zoom button", 3);
    assert.equal(await count(".whole"), 1);
    const top = () => page.$eval(".stage svg", (element) => element.viewBox.baseVal.y);
    const before = await top();
    await page.mouse.move(100, 300);
    await page.mouse.down();
    await page.mouse.move(100, 400);
    await page.mouse.up();
    const dragged = await top();
    assert.ok(dragged < before);
    await page.touchscreen.touchStart(100, 400);
    for (const y of [380, 340, 300]) await page.touchscreen.touchMove(100, y);
    await page.touchscreen.touchEnd();
    await page.waitForFunction((y) => document.querySelector(".stage svg").viewBox.baseVal.y > y, {}, dragged);
    await look("whole");
    await press("Escape");
    assert.equal(await count(".whole"), 0);
  });

  it("simulates live, and follows the edits of the file", async () => {
    const rules = readFileSync("examples/philosophers.graft", "utf8");
    const counter = (expected) => until(".controls output", expected);
    await simulate(write("live.graft", rules));
    await click(".offer", "take_left(hume)");
    await counter("step 1 of 1");
    assert.deepEqual(await texts(".match .chip"), ["p = hume", "f = b"]);
    await until(".stage .edge.created");
    await page.type(".ask input", "take_left(hume)");
    await click(".ask button");
    assert.match(await text(".why"), /The graph has hume -holds-> b/);
    await click("button", "Check from here");
    assert.deepEqual(await texts(".status .badge.finding"), ["deadlock"]);
    await look("live");
    await click(".controls button", 1);
    await counter("step 2 of 3");
    assert.match(await text("section .legend"), /^4 states visited/);
    write("live.graft", rules.replace("rule eat", "rule eat eat"));
    await until(".problems", "live.graft:21:");
    write("live.graft", rules.replace("+ p -holds-> f", "not { _ -holds-> _ }; + p -holds-> f"));
    await counter("step 1 of 1");
    assert.match(await text(".notice"), /Step 2, .* is no longer enabled/);
    assert.deepEqual(await texts(".problems"), [""]);
  });

  it("enters a recipe, jumps to a final state and to a visited one, and saves the run", async () => {
    const rules = `${COUNTER.replace("3", "4")}\nrecipe twice { up; up }`;
    await simulate(write("recipe.graft", rules));
    await click(".enter");
    await until(".status", "inside a recipe");
    await click(".offer");
    await click("button", "To a final state");
    await until(".stage .row.created", "n = 4");
    assert.deepEqual(await texts(".status .badge"), ["final state"]);
    await page.waitForFunction(() => document.querySelectorAll("section .state").length === 3);
    await click("section .state", 1);
    await until(".stage .row.created", "n = 2");
    // The browser would put the file into the user's downloads, so the test takes it from the link.
    await page.evaluate(() => {
      URL.createObjectURL = (file) => (window.saved = file) && "";
      HTMLAnchorElement.prototype.click = () => {};
    });
    await click("button", "Save page");
    await page.waitForFunction(() => window.saved !== undefined);
    await page.goto(pathToFileURL(write("run.html", await page.evaluate(() => window.saved.text()))).href);
    await settle();
    assert.equal(await text("h1"), "A run of 2 steps");
  });

  it("drives two semantics side by side", async () => {
    await simulate("examples/scoop/lazy_philosophers", "--semantics", "rq,qoq");
    await click(".offer");
    await until(".side:last-child output", "step 1 of 1");
    assert.deepEqual(await texts(".controls output"), ["step 1 of 1", "step 1 of 1"]);
    await click("button", "Check from here");
    assert.equal(await count(".side:first-child .deadlocked"), 3);
    const top = await page.$eval(".offer", (offer) => offer.getBoundingClientRect().top);
    assert.ok(top < 650, "the enabled steps are on the first screen");
    await look("live-sides");
  });

  it("shows a program in a declared syntax by the nodes that change", async () => {
    await simulate("examples/goroutines/pool.go", "--semantics", "buffered");
    await click(".offer", "jobs <- 3");
    await until(".controls output", "step 1 of 1");
    assert.deepEqual(await sorted(".card code.created"), [
      "at → sent <- 0pool.go:4",
      "holds → Message#1",
      "position = 0",
      "value = 3",
    ]);
    assert.deepEqual(await texts(".card code.deleted"), ["at → jobs <- 3pool.go:4"]);
    await look("nodes");
  });

  it("follows the colour scheme, and fits text into its box", async () => {
    const wide = "WWWW 漢字漢字漢字 ﷽ MMMM";
    await open(0, "explore", write("wide.graft", `type A { name: string }\nstart { :A { name = "${wide}" } }`));
    const [red] = (await page.$eval("body", (body) => getComputedStyle(body).color)).match(/\d+/);
    assert.equal(red > 128, isFirefox);
    await click(".explorer .state");
    await until(".explorer .row", wide);
    const overhang = (row) => row.getBBox().x + row.getBBox().width - row.parentNode.firstChild.getBBox().width / 2;
    assert.ok((await page.$eval(".explorer .row", overhang)) < 0);
  });

  it("keeps labels text", async () => {
    const hostile = '</script><b>"x"<!--';
    const grammar = write(
      "<i>.graft",
      `type \`@\` { \`@\`: flag }
      rule \`@\` "@" { a: \`@\`; + a.\`@\` }
      error bad "@" { a: \`@\`; a.\`@\` }
      start { :\`@\` }`
        .replaceAll("`@`", `\`${hostile}\``)
        .replaceAll('"@"', JSON.stringify(hostile)),
    );
    await open(1, "explore", grammar);
    assert.deepEqual(await texts(".explanation"), [hostile]);
    assert.deepEqual(await texts(".stage .row"), [`+ ${hostile}`]);
    assert.deepEqual(await texts(".explorer .edge text"), [hostile]);
    assert.ok((await texts(".rule svg text")).includes(`a : ${hostile}`));
    assert.ok(!(await texts("b")).some((bold) => bold.startsWith('"x"')));
    assert.equal(await count("main i"), 0);
    assert.equal(await count("script"), 6);
  });

  it("stays under 5 MB for a million states and 500 steps", async () => {
    const grammar = write(
      "grid.graft",
      `type P { x: int, y: int }
      rule right { p: P; p.x < 999; p.x := p.x + 1 }
      rule up { p: P; p.y < 999; p.y := p.y + 1 }
      error far policy report { p: P; p.x == 250; p.y == 250 }
      start { :P { x = 0, y = 0 } }`,
    );
    await open(1, "explore", grammar);
    assert.ok(statSync(reportFile).size < 5e6);
    assert.equal(await text(".figures b"), "1,000,000");
    assert.equal(await count(".steps li"), 501);
    await click("button", "«");
    assert.deepEqual(await texts(".stage .row"), ["x = 0", "y = 0"]);
  });

  it("keeps the end of a run that is too long and too large", async () => {
    const grammar = write(
      "heap.graft",
      `type C { n: int }
      type Item { n: int }
      rule wait { c: C; c.n < 2370; c.n := c.n + 1 }
      rule grow { c: C; c.n >= 2370; c.n := c.n + 1; + :Item { n = c.n } }
      error full { c: C; c.n == 2500 }
      start { :C { n = 0 } }`,
    );
    await open(1, "explore", grammar);
    assert.ok(statSync(reportFile).size < 5e6);
    assert.match(await text(".steps li"), /after 499 earlier steps/);
    assert.deepEqual(await texts(".stage .node.created .row"), ["n = 2499"]);
    assert.match(await text(".stage .legend"), /60 of 131 nodes/);
  });
});
