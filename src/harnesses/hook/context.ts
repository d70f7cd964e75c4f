import { shortId } from "../../core/ids.js";
import { LIMITS } from "../../core/limits.js";
import { MASK, maskSecrets } from "../../core/secrets/mask.js";
import { PRIVATE } from "../../core/secrets/private.js";
import { clip, oneLine } from "../../core/text.js";
import { BYTES_PER_TOKEN } from "../../features/brief/compose.js";
import { leadsToWork } from "../../features/conversations/exchange.js";
import { asStoredData, callerOf } from "../../features/conversations/own-text.js";
import type { MemorySummary } from "../../features/memory/present.js";
import { labelOf, STALE } from "../../features/memory/rules/label.js";
import type { Hook } from "./hook.js";
import type { Handled } from "./moments.js";
import { type ConversationState, type Lines, withShown } from "./state.js";
import { arrivals, reservedFiles, todoNews } from "./teamwork.js";

// What the model is shown: the brief, what bears on a prompt, and what is known of files.

const MOST_HITS = 3;
const MOST_FILE_NOTES = 5;
const LONGEST_LINE = 700;
/** How much of each end of a long prompt is searched for. Around a pasted log or file, the request is at one end. */
const PROMPT_END = 1000;
const MOST_REMEMBERED = 2000;

export async function contextFor(hook: Hook, before: ConversationState, prompt?: string): Promise<Handled> {
  const { call, isOn } = hook;
  if (!call.dialect.hears.includes(call.moment)) return { answer: {}, state: before };
  const briefs = before.needsBrief === true && isOn("start");
  let state = before;
  const found: string[] = [];
  for (const find of findersFor(hook, briefs, prompt)) {
    const next = await find(state);
    found.push(...next.lines);
    state = next.state;
  }
  const parts = found.length > 0 ? [found.join("\n")] : [];
  if (briefs) {
    const room = LIMITS.hook.outputCharacters - asStoredData(`${parts.join("")}\n\n`).length;
    const next = await brief(hook, state, room);
    parts.unshift(...next.lines);
    state = next.state;
  }
  return {
    answer: { context: parts.length > 0 ? asStoredData(parts.join("\n\n")) : undefined },
    state: { ...state, needsBrief: false, shown: [...new Set(state.shown)].slice(-MOST_REMEMBERED) },
  };
}

type Finder = (state: ConversationState) => Promise<Lines>;

/** What to look for at this event beside the brief, in the order in which it is shown. */
function* findersFor(hook: Hook, briefs: boolean, prompt: string | undefined): Generator<Finder> {
  const turn = prompt !== undefined && hook.isOn("prompt") ? callerOf(prompt) : undefined;
  if (briefs || (turn && leadsToWork(turn))) {
    // The brief has the inbox already.
    yield async (state) => ({ ...(await arrivals(hook, state)), ...(briefs && { lines: [] }) });
    yield (state) => todoNews(hook, state);
  }
  if (turn?.kind === "request") yield (state) => hitsFor(hook, state, turn.said);
  const files = hook.call.files
    .filter((file) => Buffer.byteLength(file) <= LIMITS.labelBytes)
    .slice(0, LIMITS.listItems);
  if (files.length > 0 && hook.isOn("edit")) {
    yield (state) => reservedFiles(hook, state, files);
    yield (state) => fileNotes(hook, state, files);
  }
}

async function brief({ service }: Hook, state: ConversationState, characters: number): Promise<Lines> {
  const upTo = Math.floor(characters / BYTES_PER_TOKEN) - 1;
  const budget = Math.min(LIMITS.briefTokens.usual, upTo);
  const { text, shown, omitted, untrusted } = await service.run("brief", { budget, upTo });
  // Only pinned memories and pages count as shown. A recent memory is easily overlooked, so a prompt may bring it up again.
  const pages = Object.keys(shown).filter((name) => shown[name]?.[0] === name);
  return {
    lines: Object.keys(shown).length + omitted.length > 0 || untrusted ? [text] : [],
    state: withShown(state, [...(shown.pinned ?? []), ...pages]),
  };
}

async function hitsFor({ service }: Hook, state: ConversationState, request: string): Promise<Lines> {
  const long = request.length > 2 * PROMPT_END;
  const ends = long ? `${request.slice(0, PROMPT_END)}\n${request.slice(-PROMPT_END)}` : request;
  // The query may go to a team's server.
  const query = (await maskSecrets(ends)).replaceAll(MASK, " ").replaceAll(PRIVATE, " ").trim();
  if (query === "") return { lines: [], state };
  const { hits } = await service.run("recall", { query, confident: true, limit: MOST_HITS });
  const fresh = unseen(
    state,
    hits.filter((hit) => "kind" in hit),
    MOST_HITS,
  );
  const lines = fresh.map((hit) =>
    lineOf(
      hit,
      (hit.stale ? `, ${STALE}` : "") +
        (hit.conflicts ? `, may conflict with ${hit.conflicts.map(shortId).join(", ")}` : ""),
    ),
  );
  return {
    lines: lines.length > 0 ? ["These may bear on the request:", ...lines] : [],
    state: withShown(
      state,
      fresh.map(({ id }) => id),
    ),
  };
}

async function fileNotes(
  { service }: Hook,
  before: ConversationState,
  files: readonly string[],
): Promise<Lines> {
  const { items } = await service.run("about", { files, limit: LIMITS.recall.most });
  const fresh = unseen(before, items, MOST_FILE_NOTES);
  const state = withShown(
    before,
    fresh.map(({ id }) => id),
  );
  if (fresh.length === 0) return { lines: [], state };
  const more = items.filter(({ id }) => !state.shown.includes(id)).length;
  const lines = [
    `Saved about ${clip(oneLine([...new Set(fresh.flatMap((note) => note.files))].join(", ")), LONGEST_LINE)}:`,
    ...fresh.map(
      (note) =>
        lineOf(note, note.stale ? `, ${STALE}` : "") +
        (note.constraints
          ? ` Must hold: ${clip(oneLine(note.constraints.join("; ")), LONGEST_LINE / 2)}`
          : ""),
    ),
    ...(more > 0 ? [`${more} more: \`rookery about FILE\``] : []),
  ];
  return { lines, state };
}

/** The first few that the model has not been shown yet. */
function unseen<Item extends MemorySummary>(
  { shown }: ConversationState,
  items: readonly Item[],
  most: number,
): Item[] {
  return items.filter(({ id, page = id }) => !shown.includes(id) && !shown.includes(page)).slice(0, most);
}

function lineOf(memory: MemorySummary, warning: string): string {
  const subject = memory.title ?? memory.key;
  const text = oneLine(subject === undefined ? memory.text : `${subject}: ${memory.text}`);
  return `- [${shortId(memory.id)}] ${labelOf(memory)}${warning}: ${clip(text, LONGEST_LINE)}`;
}
