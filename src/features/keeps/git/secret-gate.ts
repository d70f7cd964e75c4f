import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../../core/digest.js";
import { RookeryError } from "../../../core/errors.js";
import { describeBytes, LIMITS } from "../../../core/limits.js";
import { findSecrets, MASK } from "../../../core/secrets/mask.js";
import { maskedName, wordsOfName } from "../../../core/secrets/names.js";
import type { Git } from "./git.js";
import { unpushed } from "./unpushed.js";

/** It never holds the secret. */
export interface SecretFinding {
  readonly place: string;
  /** Stands for the secret wherever it occurs. */
  readonly code: string;
  readonly remedy: string;
}

export interface Suspect extends Omit<SecretFinding, "code"> {
  readonly text: string;
  /** Its lines are a file's, and worth naming. */
  readonly numbered?: boolean;
}

const MOST_NAMED = 20;
const SCANNED_TOGETHER = 200;

export async function findingsIn(suspects: readonly Suspect[]): Promise<SecretFinding[]> {
  const findings: SecretFinding[] = [];
  for (let start = 0; start < suspects.length; start += SCANNED_TOGETHER) {
    const some = suspects.slice(start, start + SCANNED_TOGETHER);
    // One scan of many short texts costs far less than one of each, and most have nothing.
    if (some.length > 1 && (await findSecrets(some.map(({ text }) => text).join("\n\n"))).length === 0)
      continue;
    for (const { text, place, remedy, numbered } of some) {
      for (const [from, to] of await findSecrets(text)) {
        if (text.slice(from, to) === MASK) continue;
        const line =
          numbered && findings.length < MOST_NAMED * 10
            ? `, line ${text.slice(0, from).split("\n").length}`
            : "";
        // A place is often a file's or a page's name, which may be where the secret is.
        findings.push({
          place: (await maskedName(place)) + line,
          code: codeOf(text.slice(from, to)),
          remedy: await maskedName(remedy),
        });
      }
    }
  }
  return findings;
}

export async function findingsInFiles(folder: string, paths: readonly string[]): Promise<SecretFinding[]> {
  const present = paths.flatMap((path) => {
    const stats = lstatSync(join(folder, path), { throwIfNoEntry: false });
    return stats ? { path, stats } : [];
  });
  const findings = await findingsIn(
    present.map(({ path }) =>
      nameSuspect(path, "the name of the file", "rename it, or add it to .gitignore"),
    ),
  );
  for (const { path, stats } of present) {
    if (!stats.isFile() && !stats.isSymbolicLink()) continue;
    const remedy = "take it out of the file, or add the file to .gitignore";
    findings.push(
      ...(await findingsInBytes(`the file ${path}`, remedy, stats.size, path, async () =>
        stats.isFile() ? readFileSync(join(folder, path)) : readlinkSync(join(folder, path), "buffer"),
      )),
    );
  }
  return findings;
}

/** Every version and name of a file, and every message, in the commits that the remote lacks. */
export async function findingsInCommits(git: Git, tip: string | undefined): Promise<SecretFinding[]> {
  const objects = await git.run(["rev-list", "--objects", ...unpushed(tip)]);
  const format = "--batch-check=%(objectname) %(objecttype) %(objectsize) %(rest)";
  const squash = "run `rookery sync --squash`, which folds the unpushed commits into one";
  const added = ["log", "-z", "-c", "--no-renames", "--diff-filter=A", "--name-only", "--format="];
  const findings = await findingsIn(
    [...new Set(await git.list([...added, ...unpushed(tip)]))].map((path) =>
      nameSuspect(path, "an unpushed commit's file name", `rename or delete the file, then ${squash}`),
    ),
  );
  for (const line of objects === ""
    ? []
    : (await git.run(["cat-file", format], { input: objects })).split("\n")) {
    const [, id = "", type, size, path = ""] = /^(\w+) (blob|commit) (\d+) ?(.*)$/.exec(line) ?? [];
    if (type === undefined) continue;
    const [place, remedy] =
      type === "blob"
        ? [`${path} in a commit that is not pushed`, `take it out of the keep's files, then ${squash}`]
        : [`the message of commit ${id.slice(0, 8)}`, `${squash} with a new message`];
    findings.push(
      ...(await findingsInBytes(place, remedy, Number(size), path, () => git.bytes(["cat-file", type, id]))),
    );
  }
  return findings;
}

export function requireNoSecret(findings: readonly SecretFinding[], allowed: readonly string[] = []): void {
  const open = new Map(
    findings.filter(({ code }) => !allowed.includes(code)).map((one) => [one.place + one.code, one]),
  );
  const named = [...open.values()].slice(0, MOST_NAMED);
  if (named.length === 0) return;
  throw new RookeryError(
    "secret_found",
    [
      "There seems to be a secret in what would be shared, so nothing was pushed.",
      ...named.map(({ place, code, remedy }) => `- In ${place} (finding ${code}): ${remedy}.`),
      ...(open.size > named.length ? [`- And ${open.size - named.length} more.`] : []),
    ].join("\n"),
    `Then sync again. If one is no secret, allow it: \`rookery sync --allow ${named[0]!.code}\`.`,
    { details: { findings: named } },
  );
}

async function findingsInBytes(
  place: string,
  remedy: string,
  size: number,
  path: string,
  read: () => Promise<Buffer>,
): Promise<SecretFinding[]> {
  if (size > LIMITS.scannedBytes)
    return [
      {
        place: `${await maskedName(place)}, which is over ${describeBytes(LIMITS.scannedBytes)} and so not scanned`,
        code: codeOf(path),
        remedy,
      },
    ];
  // Without its zero bytes, a key in UTF-16 or in a binary reads as it does in plain text.
  return findingsIn([
    { place, remedy, text: (await read()).toString().replaceAll("\0", ""), numbered: true },
  ]);
}

export function nameSuspect(path: string, what: string, remedy: string): Suspect {
  return { text: wordsOfName(path), place: `${what} ${path}`, remedy };
}

function codeOf(secret: string): string {
  return digest(secret).slice(0, 8);
}
