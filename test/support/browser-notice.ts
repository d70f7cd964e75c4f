import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];
const onPath = (process.env.PATH ?? "")
  .split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name)));

/** The setting's name does not start with ROOKERY_, since tests drop all of those. */
export const CHROMIUM = process.env.CHROMIUM || onPath.find((path) => existsSync(path));

/** Runs once for all tests. What it gives back runs at their end, where the notice is seen. */
export function setup() {
  if (CHROMIUM) return undefined;
  const needs = "They need Chromium: on PATH, or its path in CHROMIUM.";
  if (process.env.REQUIRE_BROWSER) throw new Error(`The tests of the viewer cannot run. ${needs}`);
  return () => console.warn(`The tests of the viewer in a browser were skipped. ${needs}`);
}
