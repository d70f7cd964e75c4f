import { actorName } from "../../core/actors.js";
import { hasCode } from "../../core/errors.js";
import { shortId } from "../../core/ids.js";
import { LIMITS } from "../../core/limits.js";
import { clip, oneLine, plural } from "../../core/text.js";
import type { ChangeSummary } from "../../features/records/feeds.js";
import { lineOfWork } from "../../features/work/label.js";
import type { WorkSummary } from "../../features/work/summary.js";
import type { Scene } from "./scene.js";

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

/** All that has arrived counts as mentioned from now on, also what there was no room for. */
export async function arrivals(scene: Scene): Promise<string[]> {
  const { items, counts } = await scene.service.run("inbox", { arrivals: true, limit: LIMITS.inbox.most });
  // A todo that is offered again has a new version.
  const fresh = untold(scene, items, ({ id, version }) => `${id} v${version}`);
  const unread = counts.unread > 0 ? ` (${plural(counts.unread, "unread memo")} in all)` : "";
  return listOf(`New in your inbox${unread}:`, fresh.map(lineOfWork), "rookery inbox");
}

/** A conversation's first call only notes where the log stands. */
export async function todoNews(scene: Scene): Promise<string[]> {
  const { notes, service } = scene;
  const after = notes.newsAfter;
  if (after === undefined) {
    notes.newsAfter = (
      await service.run("list", { type: ["todo"], all: true, allProjects: true, limit: 1 })
    ).watermark;
    return [];
  }
  try {
    const page = await service.run("changes", {
      news: true,
      allProjects: true,
      after,
      limit: LIMITS.changes.most,
    });
    notes.newsAfter = page.more ? page.cursor : page.watermark;
    // What it should stop working on matters more than what is done.
    const items = page.items.toSorted(
      (a, b) => Number(a.event === "todo.done") - Number(b.event === "todo.done"),
    );
    return listOf(
      "News of your todos:",
      items.map(lineOfNews),
      `rookery changes --news --all-projects --after ${after}`,
    );
  } catch (error) {
    // The cursor is from before the home was replaced.
    if (!hasCode(error, "invalid_input")) throw error;
    notes.newsAfter = undefined;
    return todoNews(scene);
  }
}

function lineOfNews({ id, event, actor, title = "", remark }: ChangeSummary): string {
  return oneLine(
    `- [${shortId(id)}] todo ${DEEDS[event]} by ${actorName(actor)}: ${clip(title, LONGEST_TITLE)}${remark ? ` (${remark})` : ""}`,
  );
}

export async function reservedFiles(scene: Scene, files: readonly string[]): Promise<string[]> {
  const { items } = await scene.service.run("reservations", { paths: files, others: true });
  const heading =
    "Another agent or conversation has reserved this. Leave it to them, or agree on it with a memo first:";
  return listOf(
    heading,
    untold(scene, items, ({ id, paths = [] }) => `${id} ${clip(paths.join(), 100)}`).map(lineOfWork),
    "rookery reservations",
  );
}

function untold(
  { notes }: Scene,
  items: readonly WorkSummary[],
  keyOf: (item: WorkSummary) => string,
): WorkSummary[] {
  const fresh = items.filter((item) => !notes.shown.includes(keyOf(item)));
  notes.shown.push(...fresh.map(keyOf));
  return fresh;
}

function listOf(heading: string, items: readonly string[], how: string): string[] {
  if (items.length === 0) return [];
  const more = items.length - MOST_LINES;
  const lines = items.slice(0, MOST_LINES).map((item) => clip(item, LONGEST_LINE));
  return [heading, ...lines, ...(more > 0 ? [`${more} more: \`${how}\``] : [])];
}
