import axe from "axe-core";
import { chromium } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { CHROMIUM, CHROMIUM_FLAGS } from "../../scripts/chromium.js";
import { spawnViewer } from "./viewer.js";

const PATIENCE_MS = 30_000;
/** The browser logs every refusal, also one that the page expects, such as that of a stale edit. */
const REFUSAL = /^Failed to load resource: the server responded with a status of 4\d\d/;

/** For `describe.skipIf`. */
export const NO_BROWSER = !CHROMIUM;

// One for all the files of a worker. Playwright ends it when the worker exits.
let browser;

/**
 * A page in a profile of its own. The test fails on an uncaught error, on an error in the console, which a
 * breach of the content security policy is, and on a request to any origin but `origins`.
 * `allow` has patterns of the errors that the test expects. The other options are Playwright's, such as `viewport`.
 */
export async function newPage(origins, { allow = [], ...options } = {}) {
  browser ??= chromium.launch({ executablePath: CHROMIUM, args: CHROMIUM_FLAGS });
  const context = await (await browser).newContext({ reducedMotion: "reduce", ...options });
  context.setDefaultTimeout(PATIENCE_MS);
  const faults = [];
  context.on("weberror", (error) => faults.push(String(error.error().stack)));
  context.on("console", (message) => {
    const isOfAFile = /\.(?:js|css|svg)$/.test(message.location().url);
    if (message.type() === "error" && (isOfAFile || !REFUSAL.test(message.text())))
      faults.push(message.text());
  });
  context.on("request", (request) => {
    const { origin, protocol } = new URL(request.url());
    if (protocol.startsWith("http") && !origins.includes(origin))
      faults.push(`A request to ${request.url()}`);
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults.filter((fault) => !allow.some((pattern) => pattern.test(fault)))).toEqual([]);
  });
  return context.newPage();
}

/**
 * Runs `rookery ui` for a `newHome()`, in `cwd`, and opens the address that it prints, with `hash` after it.
 * Gives the page, with the server as its `viewer`. The other options are those of `newPage`.
 */
export async function openViewer(home, { cwd, hash = "", ...options } = {}) {
  const viewer = await spawnViewer(home, { cwd });
  const page = await newPage([viewer.origin], options);
  await page.goto(viewer.url + hash);
  return Object.assign(page, { viewer });
}

export async function checkAccessibility(page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  // Its preloading would fetch the style sheets again.
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })");
  expect(
    violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`)),
  ).toEqual([]);
}
