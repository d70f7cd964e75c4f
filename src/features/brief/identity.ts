import { join } from "node:path";
import { asRookeryError } from "../../core/errors.js";
import { oneLine } from "../../core/text.js";
import type { Context } from "../../engine/operation.js";
import {
  cappedFiles,
  configOf,
  describeSize,
  gitFolderOf,
  isNear,
  keepOfAgent,
  readCapped,
  spellingsOf,
} from "../keeps/index.js";
import { quotedLines, sizeOf } from "../pages/index.js";
import { type BriefSection, BYTES_PER_TOKEN } from "./compose.js";

export interface IdentityFiles {
  readonly sections: BriefSection[];
  /** For the brief's heading. */
  readonly notes: string[];
  readonly bytes: number;
}

/** The part of a brief's budget that identity files may take. */
const PART = 0.7;
/** Above the pages', and falling, so that they are placed first and in their order. */
const SHARE = 100;
/** For a file's title. */
const AROUND_FILE = 40;
/** For the brief's own heading, and for its last line on what it left out. */
const [HEADING, NOTICE] = [100, 200];

/** An agent's identity files, whole and in the order that its keep gives. From the first that does not fit, they are named. */
export function identityOf({ principal: { actor }, ports }: Context, budget: number): IdentityFiles {
  try {
    const { home } = ports.files;
    const keep = actor.kind === "agent" && home ? keepOfAgent(home, actor.id) : undefined;
    if (!keep) return { sections: [], notes: [], bytes: 0 };
    gitFolderOf(keep.folder);
    const config = configOf(keep);
    const capped = cappedFiles(keep, config);
    const names = Object.keys(config.identity).flatMap((name) => spellingsOf(keep.folder, name));
    const total = budget * BYTES_PER_TOKEN;
    const notesFor = (unread: readonly string[]): string[] =>
      fittingNotes(keep.folder, unread, capped.filter(isNear).map(describeSize), total);
    const room = Math.min(total * PART, total - sizeOf(notesFor(names)) - HEADING - NOTICE);
    const [sections, left] = [[] as BriefSection[], [] as string[]];
    let bytes = 0;
    for (const name of names) {
      const mayFit =
        left.length === 0 && (capped.find(({ file }) => file === name)?.characters ?? 0) <= room * 2;
      const lines = mayFit ? quotedLines(readCapped(join(keep.folder, name))) : undefined;
      if (!lines || bytes + sizeOf(lines) + AROUND_FILE > room) left.push(name);
      else if (lines.length > 0) {
        bytes += sizeOf(lines) + AROUND_FILE;
        const items = [{ id: `your ${name}`, line: lines.join("\n") }];
        const share = SHARE - sections.length;
        sections.push({
          name: `your ${name}`,
          title: `Your ${oneLine(name)}`,
          items,
          beyond: 0,
          share,
          how: "read the file",
        });
      }
    }
    return { sections, notes: notesFor(left), bytes };
  } catch (error) {
    return {
      sections: [],
      notes: [oneLine(`Your keep could not be read: ${asRookeryError(error).message}`)],
      bytes: 0,
    };
  }
}

/** A heading that takes over half of a brief is dropped whole, so a small one gets the names alone. */
function fittingNotes(
  folder: string,
  unread: readonly string[],
  sizes: readonly string[],
  total: number,
): string[] {
  const names = unread.join(", ");
  const place = `Your keep is ${folder}.${names && ` Read these there, for which this brief has no room: ${names}.`}`;
  const choices = [[place, ...sizes], [place], names ? [`In your keep, unread: ${names}.`] : []];
  return (
    choices.map((notes) => notes.map(oneLine)).find((notes) => sizeOf(notes) + HEADING <= total / 2) ?? []
  );
}
