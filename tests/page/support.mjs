// Runs the real binary, and opens the page that it writes in $BROWSER, which is the path of Chromium or Firefox.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const folder = mkdtempSync(join(tmpdir(), "graft page é "));

// Neither browser may reach the network on its own account. Firefox has the dark colour scheme, so that both are tested.
const CHROMIUM = {
  pipe: true,
  args: [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ...(process.getuid() === 0 ? ["--no-sandbox"] : []),
  ],
};
const FIREFOX = {
  browser: "firefox",
  extraPrefsFirefox: {
    "layout.css.prefers-color-scheme.content-override": 0,
    "network.captive-portal-service.enabled": false,
    "network.connectivity-service.enabled": false,
    "network.dns.disabled": true,
    "network.trr.mode": 5,
    "dom.push.connection.enabled": false,
    "dom.w3c_touch_events.enabled": 1,
  },
};
export const browserName = basename(process.env.BROWSER);
export const isFirefox = browserName.includes("firefox");
const browser = await puppeteer.launch({
  executablePath: process.env.BROWSER,
  defaultViewport: { width: 1366, height: 768 },
  ...(isFirefox ? FIREFOX : CHROMIUM),
});
export const page = await browser.newPage();
export const reportFile = join(folder, "report.html");

let server;
let address;
const complaints = [];
page.on("console", (message) => complaints.push(message.text()));
page.on("pageerror", (error) => complaints.push(error.message));
page.on("request", (request) => {
  const isOwn = /^(data|blob):/.test(request.url()) || request.isNavigationRequest() || request.url() === address;
  if (!isOwn) complaints.push(request.url());
});

async function stopServer() {
  if (!server) return;
  await page.goto("about:blank");
  server.kill("SIGINT");
  server = undefined;
}

export async function close() {
  await stopServer();
  await browser.close();
  rmSync(folder, { recursive: true });
}

export function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** Waits for all layouts, and fails if the page has logged anything, fetched anything or failed to draw. */
export async function settle() {
  await page.waitForFunction(() => document.querySelector("h1") && !document.querySelector("[aria-busy=true]"));
  assert.deepEqual(complaints.splice(0), []);
  assert.ok(!(await page.evaluate(() => document.querySelector("main").textContent.includes("Graphviz could not"))));
}

/** Gives the verdict. */
export async function open(status, ...args) {
  const run = spawnSync(process.env.GRAFT, [...args, "--html", reportFile], { encoding: "utf8", maxBuffer: 1e8 });
  assert.equal(run.status, status, run.stdout + run.stderr);
  await page.goto(pathToFileURL(reportFile).href);
  await settle();
  return text("h1");
}

/** Opens the live simulator. */
export async function simulate(...args) {
  await stopServer();
  server = spawn(process.env.GRAFT, ["simulate", ...args, "--browser"], { stdio: ["ignore", "pipe", "inherit"] });
  [address] = String(await once(server.stdout, "data")).match(/http:\S+/);
  await page.goto(address);
  await page.waitForSelector(".offers > *");
  await settle();
}

/** With $SCREENSHOTS, keeps a picture of the window in that folder. */
export async function look(name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.${browserName}.png`) });
}

export const texts = (selector) => page.$$eval(selector, (elements) => elements.map(({ textContent }) => textContent));
export const text = (selector) => page.$eval(selector, ({ textContent }) => textContent);
export const count = async (selector) => (await texts(selector)).length;
export const scrollTo = (selector) => page.$eval(selector, (element) => element.scrollIntoView());

/** Waits until one of those elements has that text. */
export const until = (selector, wanted = "") =>
  page.waitForFunction(
    (selector, wanted) => [...document.querySelectorAll(selector)].some((each) => each.textContent.includes(wanted)),
    {},
    selector,
    wanted,
  );

/** Clicks the element of that index, or the first that has that text. */
export async function click(selector, which = 0) {
  const index = typeof which === "number" ? which : (await texts(selector)).findIndex((each) => each.includes(which));
  await (await page.$$(selector))[index].click();
  await settle();
}

export async function press(key) {
  await page.keyboard.press(key);
  await settle();
}
