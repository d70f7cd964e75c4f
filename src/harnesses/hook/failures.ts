import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { messageOf } from "../../core/errors.js";
import { withoutPrivate } from "../../core/secrets/private.js";
import { clip, oneLine, plural } from "../../core/text.js";
import { DAY_MS } from "../../core/time.js";
import type { Diagnosis } from "../../features/home/doctor.js";
import { parsed } from "./input.js";

// A hook never shows an error to the harness. It appends it to a file, which `doctor` reports from.

const MOST_BYTES = 64 * 1024;
const RECENT_DAYS = 7;

function failuresFile(home: string): string {
  return join(home, "hooks", "failures.jsonl");
}

export function noteFailure(home: string, harness: string, error: unknown): void {
  const file = failuresFile(home);
  const cause = clip(oneLine(withoutPrivate(messageOf(error))), 500);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    if (existsSync(file) && statSync(file).size > MOST_BYTES) renameSync(file, `${file}.old`);
    appendFileSync(file, `${JSON.stringify({ time: new Date().toISOString(), harness, cause })}\n`, {
      mode: 0o600,
    });
  } catch {
    // The home itself is what is broken. Harnesses keep standard error in their own logs.
    process.stderr.write(`rookery hook: ${cause}\n`);
  }
}

/** For `doctor`. A failure in the past is a warning: the other checks say whether its cause lasts. */
export function checkFailures(home: string): Diagnosis["checks"][number] {
  const file = failuresFile(home);
  const since = new Date(Date.now() - RECENT_DAYS * DAY_MS).toISOString();
  const recent = (existsSync(file) ? readFileSync(file, "utf8").split("\n") : [])
    .map(parsed)
    .filter((failure) => typeof failure?.time === "string" && failure.time >= since);
  const last = recent.at(-1);
  if (!last) return { name: "hooks", ok: true, detail: `none failed in the last ${RECENT_DAYS} days` };
  const latest = `The latest, in ${String(last.harness)} at ${String(last.time)}: ${String(last.cause)}`;
  const detail = `${plural(recent.length, "failure")} in the last ${RECENT_DAYS} days, listed in ${file}. ${latest}`;
  return { name: "hooks", ok: true, warning: true, detail };
}
