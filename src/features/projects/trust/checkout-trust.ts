import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Checkout, PageFolder } from "../port.js";
import { makeOwnFolder, waitsForTrust } from "./own-folders.js";
import { OWN_PERSONAS, PERSONAS, TRUSTED_PARTS } from "./rules.js";
import { inheritTrust, setTrust, standingOf } from "./verdicts.js";

/** `root` is the top of the working tree, and `marks` are those under which its pages are logged. */
export function trustOf(
  home: string,
  root: string,
  pages: () => PageFolder,
  marks: readonly string[],
): Pick<Checkout, "untrusted" | "setTrust" | "inheritTrust" | "makeFolder"> {
  return {
    untrusted: () =>
      TRUSTED_PARTS.filter((part) => (part === "pages" ? pages().waits : personasWait(home, root))),
    setTrust: (trusted) => setTrust(home, root, marks, trusted),
    inheritTrust: () => inheritTrust(home, root, marks),
    makeFolder: (name, top = root) => makeOwnFolder(home, standingOf(home, root), top, name),
  };
}

export function personasWait(home: string, root: string): boolean {
  const path = join(root, OWN_PERSONAS);
  // A home may itself be a folder's `.rookery`.
  if (!existsSync(path) || path === join(home, PERSONAS)) return false;
  return waitsForTrust(home, standingOf(home, root), root, OWN_PERSONAS);
}
