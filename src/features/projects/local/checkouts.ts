import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { writeAtomically } from "../../../machine/atomic-write.js";

/** Where the git folders seen on this machine lie, by folder mark. Only a cache: it may be lost at any time. */
export type Checkouts = Record<
  string,
  {
    readonly folder: string;
    readonly roots: readonly string[];
    /** Rookery has run there. Otherwise it is only what another checkout was cloned from. */
    readonly used?: boolean;
  }
>;

const FILE = "known-checkouts.json";
/** Where 0.1.0 kept them. It is never written again, so it tells which checkouts were in use before the upgrade. */
const FIRST_FILE = "checkouts.json";
const MOST_CHECKOUTS = 200;

export function readCheckouts(home: string): Checkouts {
  return checkoutsIn(join(home, existsSync(join(home, FILE)) ? FILE : FIRST_FILE));
}

export function wasUsedBeforeTrust(home: string, mark: string): boolean {
  return checkoutsIn(join(home, FIRST_FILE))[mark]?.used === true;
}

function checkoutsIn(file: string): Checkouts {
  try {
    const entries = Object.entries(JSON.parse(readFileSync(file, "utf8")) as Checkouts);
    return Object.fromEntries(
      entries.filter(([, { folder, roots }]) => typeof folder === "string" && Array.isArray(roots)),
    );
  } catch {
    return {};
  }
}

export function writeCheckouts(home: string, checkouts: Checkouts): void {
  try {
    const latest = Object.fromEntries(Object.entries(checkouts).slice(-MOST_CHECKOUTS));
    if (existsSync(home)) writeAtomically(join(home, FILE), JSON.stringify(latest), { durable: false });
  } catch {
    // A cache that cannot be written must not fail the read or write that it was to speed up.
  }
}
