import { RookeryError } from "../../core/errors.js";
import type { Change } from "../../core/events.js";
import { textsIn } from "../../core/objects.js";
import { wordsOfFiles, wordsOfName } from "../../core/secrets/names.js";
import { findingsIn } from "../keeps/index.js";

/** Ids, digests and marks. They are no secrets, and their length alone would start the slower search. */
const OWN_TEXT = /^(?:[0-9A-Z]{26}|(?:[a-z]+:)?[0-9a-f]{16,64})$/;
const MOST_NAMED = 20;

/** What a server looks for secrets in, as one text. */
function screenedText({ type, payload }: Change): string {
  const page = type === "page.saved" ? wordsOfName((payload as { name?: string } | null)?.name ?? "") : "";
  return [...textsIn(payload), page, wordsOfFiles(payload)].filter((text) => !OWN_TEXT.test(text)).join("\n");
}

/** The findings that are not allowed, each with the index of its change. */
export async function secretsAmong(
  changes: readonly Change[],
  allowed: readonly string[],
): Promise<{ index: number; code: string }[]> {
  const found = await findingsIn(
    changes.map((change, index) => ({ text: screenedText(change), place: String(index), remedy: "" })),
  );
  return found
    .filter(({ code }) => !allowed.includes(code))
    .map(({ place, code }) => ({ index: Number(place), code }));
}

/** Refuses changes that would bring a secret to a server. */
export async function screen(changes: readonly Change[], allowed: readonly string[]): Promise<void> {
  const codes = [...new Set((await secretsAmong(changes, allowed)).map(({ code }) => code))];
  if (codes.length === 0) return;
  const findings = codes.slice(0, MOST_NAMED).map((code) => ({ code }));
  throw new RookeryError(
    "secret_found",
    `There seems to be a secret in that (finding ${findings.map(({ code }) => code).join(", ")}), so the server did not store it.`,
    `Take it out. If it is no secret, run \`rookery backend allow ${codes[0]}\` and try again.`,
    { details: { findings } },
  );
}
