import { realpathSync } from "node:fs";

/** A copy of Rookery. Every path is absolute, so that a harness needs no PATH. */
export interface Installation {
  readonly node: string;
  /** `dist/cli.cjs` in the package. */
  readonly cli: string;
  readonly home: string;
}

/** Links are followed, so the result is the same however the command was started. */
export function runningInstallation(home: string): Installation {
  return { node: process.execPath, cli: realpathSync(process.argv[1]!), home };
}
