import { actorName } from "../../core/actors.js";
import { hasCode } from "../../core/errors.js";
import { shortId } from "../../core/ids.js";
import { LIMITS } from "../../core/limits.js";
import { clip, oneLine, plural } from "../../core/text.js";
import type { ChangeSummary } from "../../features/records/feeds.js";
import { lineOfWork } from "../../features/work/label.js";
import type { WorkSummary } from "../../features/work/summary.js";
import type { Hook } from "./hook.js";
import { type ConversationState, type Lines, withShown } from "./state.js";

// What the model is told of other agents: what they sent it, what they did to its todos, and which files they hold.

const MOST_LINES = 3;
const LONGEST_LINE = 400;
const LONGEST_TITLE = 120;
const DEEDS: Readonly<Record<string, string>> = {
  "todo.canceled": "canceled",
  "todo.assigned": "reassigned",
  "todo.updated": "reworded",
  "todo.released": "released",
  "todo.done": "done",
};

/** What is new in the inbox. All of it counts as shown from now on, even what there was no room for. */
export async function arrivals({ service }: Hook, before: ConversationState): Promise<Lines> {
  const { items, counts } = await service.run("inbox", { arrivals: true, limit: LIMITS.inbox.most });
  // A todo that is offered again has a new version.
  const { fresh, state } = unmentioned(before, items, ({ id, version }) => `${id} v${version}`);
  const unread = counts.unread > 0 ? ` (${plural(counts.unread, "unread memo")} in all)` : "";
  return { lines: listOf(`New in your inbox${unread}:`, fresh.map(lineOfWork), "rookery inbox"), state };
}

/** What others have done to the agent's todos since the last call. The first call only notes where the log stands. */
export async function todoNews(hook: Hook, state: ConversationState): Promise<Lines> {
  const { service } = hook;
  const after = state.newsAfter;
  if (after === undefined) {
    const { watermark } = await service.run("list", {
      type: ["todo"],
      all: true,
      allProjects: true,
      limit: 1,
    });
    return { lines: [], state: { ...state, newsAfter: watermark } };
  }
  try {
    const page = await service.run("changes", {
      news: true,
      allProjects: true,
      after,
      limit: LIMITS.changes.most,
    });
    // What it should stop working on matters more than what is done.
    const items = page.items.toSorted(
      (a, b) => Number(a.event === "todo.done") - Number(b.event === "todo.done"),
    );
    const lines = listOf(
      "News of your todos:",
      items.map(lineOfNews),
      `rookery changes --news --all-projects --after ${after}`,
    );
    return { lines, state: { ...state, newsAfter: page.more ? page.cursor : page.watermark } };
  } catch (error) {
    // The cursor is from before the home was replaced.
    if (!hasCode(error, "invalid_input")) throw error;
    return todoNews(hook, { ...state, newsAfter: undefined });
  }
}

function lineOfNews({ id, event, actor, title = "", remark }: ChangeSummary): string {
  return oneLine(
    `- [${shortId(id)}] todo ${DEEDS[event]} by ${actorName(actor)}: ${clip(title, LONGEST_TITLE)}${remark ? ` (${remark})` : ""}`,
  );
}

export async function reservedFiles(
  { service }: Hook,
  before: ConversationState,
  files: readonly string[],
): Promise<Lines> {
  const { items } = await service.run("reservations", { paths: files, others: true });
  const heading =
    "Another agent or conversation has reserved this. Leave it to them, or agree on it with a memo first:";
  const { fresh, state } = unmentioned(
    before,
    items,
    ({ id, paths = [] }) => `${id} ${clip(paths.join(), 100)}`,
  );
  return { lines: listOf(heading, fresh.map(lineOfWork), "rookery reservations"), state };
}

/** Those that the model has not been shown, and the state in which it has. */
function unmentioned(
  state: ConversationState,
  items: readonly WorkSummary[],
  keyOf: (item: WorkSummary) => string,
): { fresh: WorkSummary[]; state: ConversationState } {
  const fresh = items.filter((item) => !state.shown.includes(keyOf(item)));
  return { fresh, state: withShown(state, fresh.map(keyOf)) };
}

function listOf(heading: string, items: readonly string[], how: string): string[] {
  if (items.length === 0) return [];
  const more = items.length - MOST_LINES;
  const lines = items.slice(0, MOST_LINES).map((item) => clip(item, LONGEST_LINE));
  return [heading, ...lines, ...(more > 0 ? [`${more} more: \`${how}\``] : [])];
}
