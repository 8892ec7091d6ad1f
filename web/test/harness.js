// Makes pages with the built ferry, and opens them in one headless Chromium that has no network.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const program = process.env.FERRY ?? fileURLToPath(new URL("../../build/ferry", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "ferry-page-"));
const places = ["chromium-headless-shell", "chromium"].flatMap((name) =>
  process.env.PATH.split(delimiter).map((place) => join(place, name)),
);
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? places.find(existsSync),
  args: ["--disable-gpu", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"],
});
const context = await browser.newContext({
  offline: true,
  reducedMotion: "reduce",
  viewport: { width: 390, height: 700 },
});
const page = await context.newPage();
let problems = [];
let count = 0;

page.on("pageerror", (error) => problems.push(error.stack));
page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
page.on("request", (request) => /^(file|data):/.test(request.url()) || problems.push(`asked for ${request.url()}`));
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

// The page's pauses are for people. `idle` resolves when it waits for one.
await page.addInitScript(() => {
  const wait = window.setTimeout;
  window.setTimeout = (action) => wait(action);
  window.idle = async () => {
    while (document.querySelector("[data-busy]")) await new Promise((resolve) => wait(resolve));
  };
});

export function ferry(words, input) {
  return spawnSync(program, [...words, "--threads", "1"], { input, encoding: "utf8", cwd: folder, maxBuffer: 1e8 });
}

export function output(words, input) {
  const { status, stdout, stderr } = ferry(words, input);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Writes a file, and gives its name. */
export function file(text, extension = "gdl") {
  const name = `${++count}.${extension}`;
  writeFileSync(join(folder, name), text);
  return name;
}

export async function visit(name) {
  await page.goto(`${pathToFileURL(join(folder, name))}#seed=1`);
}

/** Makes a game's page and opens it. Gives what ferry says of it. */
export async function open(game, ...options) {
  const name = `${++count}.html`;
  const report = JSON.parse(output(["page", game, "-o", name, "--json", ...options]));
  await visit(name);
  await settle();
  return report;
}

/** A test in which the page may raise no error and ask for nothing. */
export function pageTest(name, body) {
  test(name, { timeout: 180000 }, async () => {
    problems = [];
    await body(page);
    assert.deepEqual(problems, []);
  });
}

export const settle = () => page.evaluate(() => window.idle());

export const texts = (selector) =>
  page.evaluate((all) => [...document.querySelectorAll(all)].map((element) => element.textContent.trim()), selector);

export const text = async (selector) => (await texts(selector))[0];

export const log = () => texts("#log li");

/** Clicks each in turn, by selector or by the number of a cell, and waits for the page after each. */
export function click(...targets) {
  return page.evaluate(async (all) => {
    const cells = document.querySelectorAll("#table .cell");
    for (const target of all) {
      (typeof target === "number" ? cells[target] : document.querySelector(target)).click();
      await window.idle();
    }
  }, targets);
}

export const play = (...terms) => click(...terms.map((term) => `#moves [data-term="${term}"]`));

export async function press(...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settle();
  }
}

export const seatAll = () => click("#seats label:last-child input");
