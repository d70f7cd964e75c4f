import { actorName } from "../../core/actors.js";
import { STATEMENT_KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import type { Selection } from "../../core/selection.js";
import { clip, oneLine } from "../../core/text.js";
import { DUE_SOON_MS } from "../../core/time.js";
import { findStates, stateOf } from "../../engine/find.js";
import { search } from "../../search/search.js";
import type { RecordQuery } from "../../store/port.js";
import { entriesOf, type Profile, profileRecordId } from "../agents/index.js";
import { isPinnedFor, isUnsharedPin, type Memory, type Recallable, searchSpaceOf } from "../memory/index.js";
import { withSections } from "../pages/index.js";
import { type Council, inboxOf, lineOfWork, summaryOfWork } from "../work/index.js";
import type { BriefSection } from "./compose.js";
import { handOffsToShow } from "./handoffs.js";
import { type BriefRequest, EXCERPT, itemOf, listedItem } from "./items.js";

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
const HANDOFFS_READ = 100;
const INBOX_ITEMS = 12;
const OPEN_COUNCILS = 3;
/** After this long without a word, a council is taken to be abandoned. */
const COUNCIL_SHOWN_MS = 14 * 24 * 60 * 60 * 1000;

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
