import { CHROMIUM } from "../../scripts/chromium.js";

/** Runs once for all tests. What it gives back runs at their end, where the notice is seen. */
export function setup() {
  if (CHROMIUM) return undefined;
  const needs = "They need Chromium: on PATH, or its path in CHROMIUM.";
  if (process.env.REQUIRE_BROWSER) throw new Error(`The tests of the viewer cannot run. ${needs}`);
  return () => console.warn(`The tests of the viewer in a browser were skipped. ${needs}`);
}
