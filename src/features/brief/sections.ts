import { actorName } from "../../core/actors.js";
import { bylineOf } from "../../core/edits.js";
import { shortId } from "../../core/ids.js";
import { STATEMENT_KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import type { Selection } from "../../core/selection.js";
import { clip, oneLine } from "../../core/text.js";
import { DUE_SOON_MS, isDue } from "../../core/time.js";
import { findStates, stateOf } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import { Conflicts, describeConflicts, MOST_CONFLICTS } from "../../search/conflicts.js";
import { byLatest } from "../../search/rankable.js";
import { search } from "../../search/search.js";
import type { RecordQuery, Snapshot } from "../../store/port.js";
import { entriesOf, type Profile, profileRecordId } from "../agents/profile/rules.js";
import { anchorsIn, IN_A_HURRY_MS } from "../memory/anchors/state.js";
import { labelOf, STALE } from "../memory/rules/label.js";
import type { Memory, Recallable } from "../memory/rules/memory.js";
import { isPinnedFor, isUnsharedPin } from "../memory/rules/placement.js";
import { searchSpaceOf } from "../memory/select.js";
import { withSections } from "../pages/here.js";
import { projectsHere } from "../projects/scope.js";
import { DUE } from "../recall/beyond-matches.js";
import type { Council } from "../work/councils/council.js";
import { inboxOf } from "../work/inbox.js";
import { lineOfWork } from "../work/label.js";
import { summaryOfWork } from "../work/summary.js";
import { type Brief, type BriefItem, type BriefSection, composeBrief } from "./compose.js";
import { handOffsToShow } from "./handoffs.js";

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

/** In the order they are shown. To add a section, add a function: `composeBrief` does the budgeting. */
export const SECTIONS: readonly ((request: BriefRequest) => Promise<BriefSection>)[] = [
  profile,
  inbox,
  councils,
  pinned,
  due,
  handoff,
  matches,
  recent,
  elsewhere,
];

/** No line is shorter than this many tokens, which bounds how many are worth reading. */
const SHORTEST_LINE = 10;
/** With a task in hand, older news is not worth its tokens. */
const RECENT_WITH_QUERY = 8;
/** A text longer than the first is offered as an excerpt of the second, and shown whole if there is room. */
const LONG_TEXT = 600;
const EXCERPT = 240;
const MOST_COMPARED = 40;
const HANDOFFS_READ = 100;
const INBOX_ITEMS = 12;
const OPEN_COUNCILS = 3;
/** After this long without a word, a council is taken to be abandoned. */
const COUNCIL_SHOWN_MS = 14 * 24 * 60 * 60 * 1000;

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

async function profile({ context, snapshot }: BriefRequest): Promise<BriefSection> {
  const { person } = context.principal;
  const stored = person === undefined ? undefined : await stateOf<Profile>(snapshot, profileRecordId(person));
  const items = entriesOf(stored).map(({ key, value, author }) => ({
    id: `profile ${key}`,
    line: `- ${oneLine(key)} (by ${actorName(author)}): ${oneLine(value)}`,
  }));
  return { name: "profile", title: "The user", items, beyond: 0, share: 2, how: "rookery profile show" };
}

async function inbox({ context, snapshot }: BriefRequest): Promise<BriefSection> {
  const { items: found, omitted } = await inboxOf(context, snapshot, INBOX_ITEMS);
  const items = found.map((item) => ({ id: item.id, line: lineOfWork(item) }));
  return { name: "inbox", title: "Your inbox", items, beyond: omitted, share: 4, how: "rookery inbox" };
}

/** So that one which a compaction interrupted is taken up again. */
async function councils({ context, snapshot, selection }: BriefRequest): Promise<BriefSection> {
  const query = { ...selection, kinds: undefined, types: ["council"] as const, statuses: ["open"] };
  const open = await findStates<Council>(snapshot, query, OPEN_COUNCILS);
  const items = open
    .filter(({ updatedAt }) => context.now.getTime() - Date.parse(updatedAt) < COUNCIL_SHOWN_MS)
    .map((council) => ({ id: council.id, line: lineOfWork(summaryOfWork(council, context.now, undefined)) }));
  return {
    name: "councils",
    title: "Open councils (get one to take it up)",
    items,
    beyond: 0,
    share: 1,
    how: "rookery list --type council",
  };
}

/** Humans' pins come first, or an agent could unpin one in effect by pinning more than fits. */
async function pinned(request: BriefRequest): Promise<BriefSection> {
  const { context, snapshot, selection, budget } = request;
  const query = { ...selection, types: ["memory"] as const, statuses: ["current"], pinned: true };
  const pins = (await findStates<Memory>(snapshot, query)).filter((pin) =>
    isPinnedFor(context.principal, pin),
  );
  const humans = pins.filter((pin) => pin.pinned ?? pin.owner.kind === "human");
  const items = [...new Set([...humans, ...pins])]
    .slice(0, Math.ceil(budget / SHORTEST_LINE))
    .map((pin) => listedItem(request, pin));
  const beyond = pins.length - items.length;
  return {
    name: "pinned",
    title: "Pinned",
    items,
    beyond,
    share: 4,
    how: "rookery list --pin",
  };
}

async function due(request: BriefRequest): Promise<BriefSection> {
  const found = await listed(request, { dueBy: request.context.now.getTime() + DUE_SOON_MS });
  return { name: "due", title: "Due", ...found, share: 2, how: "rookery list --due" };
}

/** Where the last conversations here stopped. Older ones are left to recall. */
async function handoff(request: BriefRequest): Promise<BriefSection> {
  const { context, snapshot, selection } = request;
  const query = { ...selection, types: ["memory"] as const, kinds: ["handoff"], statuses: ["current"] };
  const latestIn = (projects: Selection["projects"]): Promise<Memory[]> =>
    findStates<Memory>(snapshot, { ...query, projects }, HANDOFFS_READ);
  const folder = context.scope.checkout()?.hasGit ? undefined : context.scope.absolute(".");
  const [own, anywhere] = [await latestIn(ownProjects(request)), folder ? await latestIn(undefined) : []];
  const items = handOffsToShow(own, anywhere, folder).map((memory) =>
    itemOf(request, memory, clip(memory.content.text, EXCERPT), []),
  );
  const how = "rookery list --kind handoff";
  return { name: "handoff", title: "Where work left off", items, beyond: 0, share: 3, how };
}

function ownProjects({ context, selection }: BriefRequest): Selection["projects"] {
  const inProject = context.scope.checkout() !== undefined;
  return selection.projects?.filter((project) => !inProject || project !== null);
}

async function matches(request: BriefRequest): Promise<BriefSection> {
  const { context, snapshot, selection, query } = request;
  const section = { name: "matches", title: "Matches", share: 6, how: "recall" };
  if (query === undefined) return { ...section, items: [], beyond: 0 };
  const kinds = [...STATEMENT_KINDS, "section"];
  const found = await search(
    await searchSpaceOf(snapshot, await withSections(context, snapshot, { ...selection, kinds })),
    {
      query,
      limit: LIMITS.recall.usual,
      now: context.now,
    },
  );
  const items = found.matches
    .filter(({ memory }) => !request.wholePages.includes(memory.page ?? "") && belongs(request, memory))
    .map(({ memory, conflicting, passage }) => itemOf(request, memory, passage(EXCERPT), conflicting));
  return { ...section, items, beyond: found.total - found.matches.length };
}

/** What happened last in this project, or among the global memories when outside one. */
async function recent(request: BriefRequest): Promise<BriefSection> {
  const inProject = request.context.scope.checkout() !== undefined;
  const projects = ownProjects(request);
  const found = await listed(
    request,
    { projects },
    request.query === undefined ? undefined : RECENT_WITH_QUERY,
  );
  const title = inProject ? "Latest in this project" : "Latest";
  return { name: "recent", title, ...found, share: 3, how: "rookery list" };
}

async function elsewhere(request: BriefRequest): Promise<BriefSection> {
  const projects = request.context.scope.checkout() ? [null] : [];
  const found = await listed(
    request,
    { projects },
    request.query === undefined ? undefined : RECENT_WITH_QUERY,
  );
  return { name: "global", title: "Latest for all projects", ...found, share: 1, how: "rookery list" };
}

async function listed(
  request: BriefRequest,
  narrowing: Partial<RecordQuery>,
  limit = Math.ceil(request.budget / SHORTEST_LINE),
): Promise<Pick<BriefSection, "items" | "beyond">> {
  const query = { ...request.selection, ...narrowing, types: ["memory"] as const, statuses: ["current"] };
  const memories = await findStates<Memory>(request.snapshot, query, limit);
  // Pins have a section of their own.
  const isListed = (memory: Memory): boolean =>
    belongs(request, memory) &&
    (narrowing.dueBy !== undefined || !isPinnedFor(request.context.principal, memory));
  return {
    items: memories.filter(isListed).map((memory) => listedItem(request, memory)),
    beyond: memories.length < limit ? 0 : (await request.snapshot.count(query)) - limit,
  };
}

/** A pin is an order to the agents of whoever pinned it, and to a team's only if it was shared on purpose. */
function belongs({ context }: BriefRequest, memory: Recallable): boolean {
  return isPinnedFor(context.principal, memory) || !isUnsharedPin(memory);
}

function listedItem(request: BriefRequest, memory: Memory): BriefItem {
  return itemOf(request, memory, clip(memory.content.text, EXCERPT), request.knownConflicts.of(memory));
}

function itemOf(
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
