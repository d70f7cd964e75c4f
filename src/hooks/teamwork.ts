import { LIMITS } from "../core/limits.js";
import { clip, plural } from "../core/text.js";
import { lineOfWork } from "../work/label.js";
import type { WorkSummary } from "../work/summary.js";
import type { Scene } from "./scene.js";

// What the model is told of other agents: what they sent it, and which files they hold.

const MOST_LINES = 3;
const LONGEST_LINE = 400;

/** All that has arrived counts as mentioned from now on, also what there was no room for. */
export async function arrivals(scene: Scene): Promise<string[]> {
  const { items, counts } = await scene.service.run("inbox", { arrivals: true, limit: LIMITS.inbox.most });
  // A todo that is offered again has a new version.
  const fresh = untold(scene, items, ({ id, version }) => `${id} v${version}`);
  const unread = counts.unread > 0 ? ` (${plural(counts.unread, "unread memo")} in all)` : "";
  return told(`New in your inbox${unread}:`, fresh, "rookery inbox");
}

export async function reservedFiles(scene: Scene, files: readonly string[]): Promise<string[]> {
  const { items } = await scene.service.run("reservations", { paths: files, others: true });
  const heading =
    "Another agent or conversation has reserved this. Leave it to them, or agree on it with a memo first:";
  return told(
    heading,
    untold(scene, items, ({ id, paths = [] }) => `${id} ${clip(paths.join(), 100)}`),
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

function told(heading: string, items: readonly WorkSummary[], how: string): string[] {
  if (items.length === 0) return [];
  const more = items.length - MOST_LINES;
  const lines = items.slice(0, MOST_LINES).map((item) => clip(lineOfWork(item), LONGEST_LINE));
  return [heading, ...lines, ...(more > 0 ? [`${more} more: \`${how}\``] : [])];
}
