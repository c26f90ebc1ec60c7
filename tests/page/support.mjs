// Runs the real binary, and opens the page that it writes in one shared Chromium.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const folder = mkdtempSync(join(tmpdir(), "graft page é "));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--disable-gpu", "--disable-quic"],
});
export const page = await browser.newPage({ viewport: { width: 1360, height: 900 } });
export const reportFile = join(folder, "report.html");

const complaints = [];
page.on("console", (message) => complaints.push(message.text()));
page.on("pageerror", (error) => complaints.push(error.message));
page.on(
  "request",
  (request) => /^(data|blob):/.test(request.url()) || request.isNavigationRequest() || complaints.push(request.url()),
);

export async function close() {
  await browser.close();
  rmSync(folder, { recursive: true });
}

export function write(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/** Waits for all layouts, and fails if the page has logged anything, fetched anything or failed to draw. */
export async function settle() {
  await page.waitForFunction(() => document.body.getAttribute("aria-busy") !== "true");
  assert.deepEqual(complaints.splice(0), []);
  assert.equal(await page.getByText("Graphviz could not").count(), 0);
}

/** Gives the verdict. */
export async function open(status, ...args) {
  const run = spawnSync(process.env.GRAFT, [...args, "--html", reportFile], { encoding: "utf8", maxBuffer: 1e8 });
  assert.equal(run.status, status, run.stdout + run.stderr);
  await page.goto(pathToFileURL(reportFile).href);
  await settle();
  return page.textContent("h1");
}

export const texts = (selector) => page.locator(selector).allTextContents();

export async function click(selector) {
  await page.locator(selector).first().click();
  await settle();
}

export async function press(key) {
  await page.keyboard.press(key);
  await settle();
}
