import { join } from "node:path";
import type { Page } from "playwright-core";
import { withViewer } from "../scripts/viewer-process.js";
import { inScratch, open, printTable } from "./scratch.js";
import { ms } from "./timing.js";
import type { Workload } from "./workload.js";

const LOADS = 6;
const QUERIES = 6;
/** Between the keys of a quick typist. */
const KEY_MS = 80;

/**
 * Runs in the page, so that the driver's own delay is not counted. `shown(check)` gives the time from the last key or
 * click, or else from the start of the navigation, until the frame in which the check first held was drawn.
 */
const STOPWATCH = `
  let pressed = 0;
  for (const type of ["keydown", "click"]) addEventListener(type, (event) => (pressed = event.timeStamp), true);
  window.shown = (selector, ending) => new Promise((resolve) => {
    const look = () => {
      if (!document.querySelector(selector)?.textContent.endsWith(ending)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    look();
  });
  window.firstRows = shown(".rows .row", "");`;

async function timed(
  page: Page,
  selector: string,
  ending: string,
  act: () => Promise<void>,
): Promise<number> {
  await page.evaluate(`void (window.watched = shown(...${JSON.stringify([selector, ending])}))`);
  await act();
  return page.evaluate("watched");
}

export async function benchViewer({ texts, queries, source }: Workload): Promise<void> {
  const rows = await inScratch(async (folder) => {
    const home = join(folder, "home");
    const rookery = await open({ home });
    await rookery.rememberMany(texts.map((text) => ({ text })));
    await rookery.close();
    return withViewer({ home, cwd: folder, folder }, async (browser, url) => {
      const loads: number[] = [];
      let page!: Page;
      // Each has a profile of its own, so nothing is cached.
      while (loads.length < LOADS) {
        await page?.close();
        page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
        await page.addInitScript(STOPWATCH);
        await page.goto(url);
        loads.push(await page.evaluate("firstRows"));
      }
      return [["Opening, until the first rows are drawn", loads] as const, ...(await use(page, queries))];
    });
  });
  console.log(`Texts: ${source}.`);
  printTable([
    [`The viewer, at ${texts.length.toLocaleString("en")} memories`, "Runs", "p50", "p95"],
    ...rows.map(([measure, times]) => [measure, String(times.length), ms(times, 50), ms(times, 95)]),
  ]);
}

async function use(page: Page, queries: readonly string[]): Promise<(readonly [string, number[]])[]> {
  const [keys, lasts, opens] = [[] as number[], [] as number[], [] as number[]];
  const results = (query: string, type: () => Promise<void>): Promise<number> =>
    timed(page, ".tally", `“${query}”`, type);
  const clear = (): Promise<number> =>
    timed(page, ".tally", "latest first", () => page.getByRole("searchbox").fill(""));
  const questions = queries.slice(0, 2 * QUERIES).map((query) =>
    query
      .replace(/[^!-~]+/g, " ")
      .slice(0, 60)
      .trim(),
  );

  for (const query of questions.slice(0, QUERIES)) {
    await clear();
    for (const [index, key] of Array.from(query).entries()) {
      const type = (): Promise<void> => page.keyboard.type(key);
      // A space asks for nothing new.
      if (key === " ") await type();
      else keys.push(await results(query.slice(0, index + 1), type));
    }
  }
  for (const query of questions.slice(QUERIES)) {
    await clear();
    lasts.push(await results(query, () => page.keyboard.type(query, { delay: KEY_MS })));
    opens.push(await timed(page, ".panel .trail", "", () => page.locator(".row-link").first().click()));
    await page.keyboard.press("Escape");
  }
  const timeline = await timed(page, ".events", "", () =>
    page.getByRole("link", { name: "Timeline", exact: true }).click(),
  );
  return [
    ["A key, until its results are drawn", keys],
    [`The last key of a question typed at ${KEY_MS} ms a key`, lasts],
    ["Opening a memory, with its history", opens],
    ["Opening the timeline", [timeline]],
  ];
}
