import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { RookeryError } from "../../core/errors.js";
import { isPlainObject } from "../../core/objects.js";

/** The server that a home's commands go to. It never holds a credential. */
export interface Backend {
  readonly url: string;
  readonly workspace: string;
  /** The codes of findings that are no secrets. */
  readonly allow?: readonly string[];
}

export function backendFile(home: string): string {
  return join(home, "backend.json");
}

/** Nothing for a local home. A damaged file is an error: writes must not quietly go elsewhere. */
export function readBackend(home: string): Backend | undefined {
  if (!existsSync(backendFile(home))) return undefined;
  let stored: unknown;
  try {
    stored = JSON.parse(new TextDecoder().decode(readFileSync(backendFile(home))));
  } catch {
    // It gets the error below.
  }
  if (isPlainObject(stored) && typeof stored.url === "string" && typeof stored.workspace === "string") {
    const allow = Array.isArray(stored.allow) ? stored.allow.map(String) : undefined;
    return { url: stored.url, workspace: stored.workspace, allow };
  }
  throw new RookeryError(
    "damaged",
    `${backendFile(home)} cannot be read as a server's address.`,
    "Run `rookery backend use remote` or `rookery backend use local` again.",
  );
}
