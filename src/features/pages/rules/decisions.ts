import { actorName } from "../../../core/actors.js";
import { checksum } from "../../../core/digest.js";
import { bylineOf } from "../../../core/edits.js";
import { shortId } from "../../../core/ids.js";
import { clip, oneLine } from "../../../core/text.js";
import { dayOf } from "../../../core/time.js";
import { byLatest } from "../../../search/rankable.js";
import { type Memory, successorOf } from "../../memory/index.js";
import { headingOf, joinLike, linesOf } from "./markdown.js";

// The entries of DECISIONS.md that stand for memories. Each runs from its heading to a comment that
// names the memory. The comment's checksum shows whether a person has edited the entry since.

export interface DecisionEntry {
  readonly id: string;
  readonly lines: readonly string[];
  /** It is as Rookery wrote it, so the memory holds all that it says. */
  readonly pristine: boolean;
}

/** A page as its entries and its other lines, in order. */
export type Pieces = readonly (DecisionEntry | string)[];

export const EMPTY_DECISIONS = "# Decisions\n\n_Newest first. Each has its date and its reason._\n";

const MARKER = /^<!-- rookery ([0-9A-Z]{26}) .* (\w+) -->\s*$/;
const SUPERSEDED = "**Superseded**";
const LONGEST_HEADING = 300;
const LONGEST_TEXT = 2000;

export function recordNamedBy(line: string): string | undefined {
  return MARKER.exec(line)?.[1];
}

export function isSupersededLine(line: string): boolean {
  return line.startsWith(SUPERSEDED);
}

export function belongsInDecisions({ content, placement, forgotten, purged }: Memory): boolean {
  const shared = placement.visibility === "workspace" || placement.visibility === "public";
  return content.kind === "decision" && shared && placement.project !== undefined && !forgotten && !purged;
}

export function readPieces(text: string): Pieces {
  const pieces: (DecisionEntry | string)[] = [];
  let start: number | undefined;
  for (const line of linesOf(text)) {
    const [, id, sum] = MARKER.exec(line) ?? [];
    if ((headingOf(line)?.level ?? 3) <= 2) start = pieces.length;
    if (id === undefined) {
      pieces.push(line);
      continue;
    }
    const body = pieces.splice(start ?? pieces.length) as string[];
    pieces.push({ id, lines: [...body, line], pristine: sum === sumOf(body) });
    start = undefined;
  }
  return pieces;
}

export function writePieces(original: string, pieces: Pieces): string {
  return joinLike(
    original,
    pieces.flatMap((piece) => (typeof piece === "string" ? piece : piece.lines)),
  );
}

export function entriesIn(pieces: Pieces): DecisionEntry[] {
  return pieces.filter((piece) => typeof piece !== "string");
}

/** Replaces each entry by what `change` gives. One that goes takes the blank line before it along. */
export function mapEntries(
  pieces: Pieces,
  change: (entry: DecisionEntry) => DecisionEntry | undefined,
): Pieces {
  const result: (DecisionEntry | string)[] = [];
  for (const piece of pieces) {
    const changed = typeof piece === "string" ? piece : change(piece);
    if (changed !== undefined) result.push(changed);
    else if (result.at(-1) === "") result.pop();
  }
  return result;
}

/** An entry as its memory now is. A person's edits stay, and only the mark of superseding is added. */
export function followed(entry: DecisionEntry, memory: Memory): DecisionEntry | undefined {
  if (!belongsInDecisions(memory)) return undefined;
  if (entry.pristine) {
    const fresh = entryOf(memory);
    return fresh.lines.at(-1) === entry.lines.at(-1)?.trimEnd() ? entry : fresh;
  }
  if (entry.lines.some(isSupersededLine)) return entry;
  return { ...entry, lines: entry.lines.toSpliced(-1, 0, ...supersededLines(memory)) };
}

export function decisionsIn(memories: readonly Memory[]): DecisionEntry[] {
  return memories.filter(belongsInDecisions).toSorted(byLatest).map(entryOf);
}

/**
 * Adds the entries that are missing, each before the first that is no newer. They come newest first.
 * A heading has only the day, so within one `memories` tell the order, which is then the same on every machine.
 */
export function withEntries(
  pieces: Pieces,
  entries: readonly DecisionEntry[],
  memories: readonly Memory[] = [],
): Pieces {
  const byId = new Map(memories.map((memory) => [memory.id, memory]));
  const present = new Set(entriesIn(pieces).map(({ id }) => id));
  const waiting = entries.filter(({ id }) => !present.has(id)).toReversed();
  const result: (DecisionEntry | string)[] = [];
  const goesAbove = (entry: DecisionEntry, day: string, other?: Memory): boolean => {
    const [own, memory] = [dayAbove(entry) ?? "", byId.get(entry.id)];
    return own === day && memory && other ? byLatest(memory, other) < 0 : own >= day;
  };
  const addDownTo = (day: string, other?: Memory): void => {
    while (waiting.length > 0 && goesAbove(waiting.at(-1)!, day, other)) {
      if (result.at(-1) === "") result.push(waiting.pop()!, "");
      else result.push("", waiting.pop()!);
    }
  };
  for (const piece of pieces) {
    const day = dayAbove(piece);
    if (day !== undefined) addDownTo(day, typeof piece === "string" ? undefined : byId.get(piece.id));
    result.push(piece);
  }
  addDownTo("");
  return result;
}

/** The date of a second-level heading. An undated one counts as the oldest. */
function dayAbove(piece: DecisionEntry | string): string | undefined {
  const heading = headingOf(typeof piece === "string" ? piece : piece.lines[0]!);
  return heading?.level === 2 ? (/^\d{4}-\d\d-\d\d/.exec(heading.title)?.[0] ?? "") : undefined;
}

function entryOf(memory: Memory): DecisionEntry {
  const { at, text, rationale = "TBD" } = memory.content;
  const body = [
    `## ${dayOf(at)} — ${inert(text, LONGEST_HEADING)}`,
    ...(text.length > LONGEST_HEADING ? ["", `**In full:** ${inert(text, LONGEST_TEXT)}`] : []),
    "",
    `**Why:** ${inert(rationale, LONGEST_TEXT)}`,
    ...supersededLines(memory),
  ];
  const marker = `<!-- rookery ${memory.id} by ${actorName(bylineOf(memory, "text").author)} ${sumOf(body)} -->`;
  return { id: memory.id, lines: [...body, marker], pristine: true };
}

function supersededLines(memory: Memory): string[] {
  const { at, id } = successorOf(memory) ?? {};
  return at === undefined ? [] : ["", `${SUPERSEDED} on ${dayOf(at)}${id ? ` by ${shortId(id)}` : ""}.`];
}

/** On one line, and unable to open a comment that would hide the entries after it. */
function inert(text: string, length: number): string {
  return clip(oneLine(text), length).replaceAll("<!--", "<\\!--");
}

/** Without white space, which formatters change. */
function sumOf(lines: readonly string[]): string {
  return checksum(lines.join("").replace(/\s+/g, ""));
}
