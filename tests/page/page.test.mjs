import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, describe, it } from "node:test";
import { click, close, open, page, press, reportFile, texts, write } from "./support.mjs";

const sorted = async (selector) => (await texts(selector)).sort();

describe("the page", () => {
  after(close);

  it("plays a trace by mouse and keyboard, on a layout that stays", async () => {
    assert.equal(await open(1, "explore", "examples/river.graft"), "Found solved");
    const places = () =>
      page.locator(".stage .node").evaluateAll((nodes) => nodes.map((node) => node.getAttribute("transform")));
    const before = await places();
    assert.equal(before.length, 6);
    await click(".steps li >> nth=2");
    await press("ArrowLeft");
    assert.deepEqual(await texts(".controls output"), ["step 1 of 7"]);
    assert.deepEqual(await places(), before);
    assert.deepEqual(await texts(".stage .edge.created"), ["on", "on"]);
    assert.deepEqual(await texts(".stage .edge.deleted"), ["on", "on"]);
    assert.deepEqual(await texts(".match .chip"), ["f = farmer", "c = goat"]);
    assert.deepEqual(await sorted(".stage .matched .heading"), ["farmer : Farmer", "goat : Cargo"]);
    assert.match(await page.textContent(".details .rule"), /river\.graft:13rule ferry/);
    assert.deepEqual(await texts(".stage .edge.static"), []);
    await click(".stage .legend input");
    assert.deepEqual(await sorted(".stage .edge.static"), ["across", "across", "eats", "eats"]);
    await press("End");
    assert.deepEqual(await texts(".controls output"), ["step 7 of 7"]);
    assert.equal(await page.locator(".explorer .state").count(), 10);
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
    await click(".explorer .state >> nth=2");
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
    assert.match(await page.textContent(".source .now"), /separate left_fork as left do/);
    await click("button:text('Sequence')");
    assert.equal(await page.locator(".event.error").count(), 3);
    await click("button:text('Graph')");
    await page.locator(".side:first-child .edge.created", { hasText: "locked_by" }).waitFor({ state: "attached" });
    await press("ArrowLeft");
    assert.deepEqual(await texts(".controls output"), ["step 9 of 10", "step 9 of 10"]);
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
      page
        .locator(".stage .place")
        .evaluateAll((places) => places.map((place) => place.querySelectorAll(".token").length));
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
    assert.match(await page.textContent(".verdict"), /Assumed: weak fairness to back/);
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
    assert.equal(await page.locator(".rounds li").count(), 2);
    assert.match(await page.textContent(".rounds li:last-child"), /cannot answer/);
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
    assert.equal(await page.locator("b:text('\"x\"'), main i").count(), 0);
    assert.equal(await page.locator("script").count(), 6);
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
    assert.equal(await page.textContent(".figures b"), "1,000,000");
    assert.equal(await page.locator(".steps li").count(), 501);
    await click("button:text('«')");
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
    assert.match(await page.textContent(".steps li"), /after 499 earlier steps/);
    assert.deepEqual(await texts(".stage .node.created .row"), ["n = 2499"]);
    assert.match(await page.textContent(".stage .legend"), /60 of 131 nodes/);
  });
});
