import { readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { checksum } from "../../../core/digest.js";
import { sameJson } from "../../../core/objects.js";
import { DAY_MS } from "../../../core/time.js";
import { writeAtomically } from "../../../machine/atomic-write.js";
import { takesNoWrites } from "../../../machine/unwritable.js";

// Hooks note where each conversation works, so that its MCP server and its shell work there too.

const TRAIL = z.object({
  harness: z.string(),
  agent: z.string(),
  session: z.optional(z.string()),
  /** The process that ran the latest hook. The conversation's MCP server is its child too. */
  parent: z.number(),
  /** The folder that it started in. */
  folder: z.string(),
  /** The tops of the other projects whose files it has touched, the latest first. */
  followed: z.array(z.string()),
  /** The one of those that it saves to. Absent: its own folder. */
  savesTo: z.optional(z.string()),
  /** It has edited a file in this turn, so a mere read elsewhere does not move `savesTo`. */
  hasEdited: z.boolean(),
  /** The files that it has edited, the latest first, for where there is no git to ask. */
  edited: z.array(z.string()),
  state: z.enum(["working", "idle", "ended"]),
});

export type Trail = z.infer<typeof TRAIL>;

const KEPT_MS = 14 * DAY_MS;

function folderOf(home: string): string {
  return join(home, "hooks", "trails");
}

function fileOf(home: string, name: string): string {
  return join(folderOf(home), `${name.replace(/[^\w-]/g, "_").slice(0, 100)}-${checksum(name)}.json`);
}

/** `name` is the conversation's id, if it has one. */
export function readTrail(home: string, name: string): Trail | undefined {
  return trailIn(fileOf(home, name));
}

export function writeTrail(home: string, name: string, trail: Trail, known?: Trail): void {
  const file = fileOf(home, name);
  // Hooks of parallel tools overlap, and one with no news must not undo what another has just noted.
  try {
    if (known && sameJson(known, trail)) {
      utimesSync(file, new Date(), new Date());
      return;
    }
    writeAtomically(file, JSON.stringify(trail), { durable: false });
  } catch (error) {
    // The hook still answers, for the folder that it was given.
    if (!takesNoWrites(error)) throw error;
  }
}

/** Those that have not ended and had an event in the last day, the latest first. */
export function liveTrails(home: string): (Trail & { readonly at: number })[] {
  return filesOf(home)
    .filter(({ file, at }) => file.endsWith(".json") && Date.now() - at < DAY_MS)
    .toSorted((a, b) => b.at - a.at)
    .flatMap(({ file, at }) => {
      const trail = trailIn(file);
      return trail && trail.state !== "ended" ? [{ ...trail, at }] : [];
    });
}

export function pruneTrails(home: string): void {
  for (const { file, at } of filesOf(home)) if (Date.now() - at > KEPT_MS) rmSync(file, { force: true });
}

function filesOf(home: string): { file: string; at: number }[] {
  try {
    return readdirSync(folderOf(home))
      .map((name) => join(folderOf(home), name))
      .map((file) => ({ file, at: statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0 }));
  } catch {
    // No hook has run, or a sandbox hides the folder.
    return [];
  }
}

function trailIn(file: string): Trail | undefined {
  try {
    return TRAIL.safeParse(JSON.parse(readFileSync(file, "utf8"))).data;
  } catch {
    // Without it, the working directory alone decides.
    return undefined;
  }
}
