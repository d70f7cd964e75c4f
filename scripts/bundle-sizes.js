// Every hook loads the main bundle, so code that slips into it slows them all. Nothing else would tell.
import { statSync } from "node:fs";

/** In kilobytes. Change a figure only along with the code that is meant to change it. */
const SIZES = { "dist/cli.cjs": 0.65, "dist/cli-main.cjs": 935, "dist/cli-whole.cjs": 1185 };
const TOLERANCE = 0.05;

export function checkBundleSizes() {
  for (const [file, expected] of Object.entries(SIZES)) {
    const size = statSync(file).size / 1000;
    if (Math.abs(size / expected - 1) > TOLERANCE)
      throw new Error(
        `${file} has ${size} kB, and ${expected} were expected. See whether it has gained a library or code marked as seldom used. If the change is meant, put the new size in scripts/bundle-sizes.js.`,
      );
  }
}
