import { expect } from "vitest";
import { fillSampleHome } from "../../scripts/sample/home.js";
import { openViewer } from "../support/browser.js";
import { newHome } from "../support/scratch.js";

const WIDE = { width: 1360, height: 860 };

/** The viewer on a home, once its first screen has loaded. */
export async function view(place, options = {}) {
  const page = await openViewer(place, { viewport: WIDE, ...options });
  await page.locator("main h1").first().waitFor({ state: "attached" });
  await loaded(page);
  return page;
}

export async function viewSample(options = {}) {
  const place = newHome();
  const sample = await fillSampleHome(place.home, place.folder);
  const { cwd } = sample;
  return {
    ...place,
    ...sample,
    you: await place.human({ cwd }),
    page: await view(place, { cwd, ...options }),
  };
}

export function loaded(page) {
  return page.waitForFunction(() => !document.querySelector('[aria-busy="true"]'));
}

export async function visit(page, address) {
  await page.evaluate(async (hash) => {
    const changed = new Promise((resolve) =>
      addEventListener("hashchange", () => setTimeout(resolve), { once: true }),
    );
    location.hash = hash;
    await changed;
  }, `#/${address}`);
  await loaded(page);
}

/** `expect`, for what the page comes to show. */
export function soon(read) {
  return expect.poll(read, { timeout: 30_000, interval: 25 });
}

export const rowsOf = (page) => page.locator(".screen .row-link").allTextContents();
export const panelOf = (page) => page.getByRole("region", { name: "Record" });
export const button = (within, name) => within.getByRole("button", { name, exact: true });

/** Waits for the notice of a write. */
export async function told(page, words) {
  await page.locator(".notice").getByText(words).waitFor();
}
