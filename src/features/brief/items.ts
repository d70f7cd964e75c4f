import { bylineOf } from "../../core/edits.js";
import { shortId } from "../../core/ids.js";
import type { Selection } from "../../core/selection.js";
import { clip, oneLine } from "../../core/text.js";
import { isDue } from "../../core/time.js";
import { findStates } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import { Conflicts, describeConflicts, MOST_CONFLICTS } from "../../search/conflicts.js";
import { byLatest } from "../../search/rankable.js";
import type { Snapshot } from "../../store/port.js";
import {
  anchorsIn,
  IN_A_HURRY_MS,
  isPinnedFor,
  labelOf,
  type Memory,
  type Recallable,
  STALE,
} from "../memory/index.js";
import { projectsHere } from "../projects/index.js";
import { DUE } from "../recall/index.js";
import { type Brief, type BriefItem, type BriefSection, composeBrief } from "./compose.js";

export interface BriefRequest {
  readonly context: Context;
  readonly snapshot: Snapshot;
  /** The memories here that the actor may read, without turns. */
  readonly selection: Selection;
  readonly query?: string;
  readonly budget: number;
  readonly knownConflicts: Conflicts<Recallable>;
  /** The names of the pages that are shown whole. */
  readonly wholePages: readonly string[];
}

/** A memory that was saved with files. */
interface AnchoredItem extends BriefItem {
  readonly memory: Recallable;
  asStale(): BriefItem;
}

/** A text longer than the first is offered as an excerpt of the second, and shown whole if there is room. */
const LONG_TEXT = 600;
export const EXCERPT = 240;
const MOST_COMPARED = 40;
/** Among the memories that a brief is most likely to show. */
export async function conflictsIn(snapshot: Snapshot, selection: Selection): Promise<Conflicts<Recallable>> {
  const query = { ...selection, types: ["memory"] as const, statuses: ["current"] };
  const pins = await findStates<Memory>(snapshot, { ...query, pinned: true }, MOST_COMPARED);
  return new Conflicts([...pins, ...(await findStates<Memory>(snapshot, query, MOST_COMPARED))]);
}

/** Checks the files of only those memories that find room. A mark takes room too, so it then composes again. */
export async function composeChecked(
  { context, snapshot, budget }: BriefRequest,
  heading: string,
  offered: readonly BriefSection[],
): Promise<Brief> {
  const here = (await projectsHere(context, snapshot)).map(({ id }) => id);
  const anchorsOf = anchorsIn(context, here, IN_A_HURRY_MS);
  const anchored = offered.flatMap(({ items }) => items.filter(isAnchored));
  const stale = new Map<string, boolean>();
  for (;;) {
    const sections = offered.map((section) => ({
      ...section,
      items: section.items.map((item) => (isAnchored(item) && stale.get(item.id) ? item.asStale() : item)),
    }));
    const brief = composeBrief(heading, sections, budget);
    const shown = anchored.filter(({ id }) => !stale.has(id) && brief.text.includes(`- [${shortId(id)}]`));
    for (const { id, memory } of shown) stale.set(id, (await anchorsOf(memory)).stale);
    if (!shown.some(({ id }) => stale.get(id))) return brief;
  }
}

function isAnchored(item: BriefItem): item is AnchoredItem {
  return "asStale" in item;
}

export function listedItem(request: BriefRequest, memory: Memory): BriefItem {
  return itemOf(request, memory, clip(memory.content.text, EXCERPT), request.knownConflicts.of(memory));
}

export function itemOf(
  request: BriefRequest,
  memory: Recallable,
  excerpt: string,
  conflicting: readonly Recallable[],
): BriefItem | AnchoredItem {
  const marked = (...marks: string[]): BriefItem =>
    linesOf(request, memory, excerpt, [...marks, ...warningOn(memory, conflicting)]);
  return memory.content.files ? { ...marked(), memory, asStale: () => marked(STALE) } : marked();
}

function linesOf(
  { context, budget }: BriefRequest,
  memory: Recallable,
  excerpt: string,
  marks: readonly string[],
): BriefItem {
  const { content } = memory;
  const overdue = content.due !== undefined && isDue(content.due, context.now) ? [DUE] : [];
  const label = [
    labelOf({
      ...content,
      pin: isPinnedFor(context.principal, memory),
      page: memory.page,
      ...bylineOf(memory, "text"),
    }),
    ...overdue,
    ...marks,
  ].join(", ");
  const subject = content.title ?? (content.kind === "handoff" ? undefined : content.key);
  const line = (text: string): string =>
    `- [${shortId(memory.id)}] ${label}: ${oneLine(subject === undefined ? text : `${subject}: ${text}`)}`;
  // What is longer than the whole budget need not be read to learn that it will not fit.
  const whole = line(clip(content.text, Math.max(LONG_TEXT, budget * 8)));
  return { id: memory.id, line: whole, excerpt: content.text.length > LONG_TEXT ? line(excerpt) : undefined };
}

/** Tokens are short, so only the outdated side is marked. Many lookalikes are a series, not a dispute. */
function warningOn(memory: Recallable, conflicting: readonly Recallable[]): string[] {
  const later = conflicting.filter((conflict) => byLatest(conflict, memory) < 0);
  return conflicting.length < MOST_CONFLICTS ? describeConflicts(memory, later.slice(0, 1)) : [];
}
