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
import type { Scene } from "./scene.js";
import { arrivals, reservedFiles, todoNews } from "./teamwork.js";

// What the model is shown: the brief, what bears on a prompt, and what is known of files.

const MOST_HITS = 3;
const MOST_FILE_NOTES = 5;
const LONGEST_LINE = 700;
/** Of a pasted log or file, the request is at one end or the other. */
const PROMPT_END = 1000;
const MOST_REMEMBERED = 2000;

export async function contextFor(scene: Scene, prompt?: string): Promise<string | undefined> {
  const { call, notes, isOn } = scene;
  if (!call.dialect.hears.includes(call.moment)) return undefined;
  const found = [];
  const briefs = notes.needsBrief && isOn("start");
  const turn = prompt !== undefined && isOn("prompt") ? callerOf(prompt) : undefined;
  const prompted = turn !== undefined && leadsToWork(turn);
  const news = briefs || prompted ? await arrivals(scene) : [];
  // The brief has the inbox already.
  if (!briefs) found.push(...news);
  if (briefs || prompted) found.push(...(await todoNews(scene)));
  if (turn?.kind === "request") found.push(...(await hitsFor(scene, turn.said)));
  const files = call.files
    .filter((file) => Buffer.byteLength(file) <= LIMITS.labelBytes)
    .slice(0, LIMITS.listItems);
  if (files.length > 0 && isOn("edit"))
    found.push(...(await reservedFiles(scene, files)), ...(await fileNotes(scene, files)));

  const parts = found.length > 0 ? [found.join("\n")] : [];
  if (briefs) {
    const room = LIMITS.hook.outputCharacters - asStoredData(`${parts.join("")}\n\n`).length;
    parts.unshift(...(await brief(scene, room)));
  }
  notes.needsBrief = false;
  notes.shown = [...new Set(notes.shown)].slice(-MOST_REMEMBERED);
  return parts.length > 0 ? asStoredData(parts.join("\n\n")) : undefined;
}

async function brief({ service, notes }: Scene, characters: number): Promise<string[]> {
  const upTo = Math.floor(characters / BYTES_PER_TOKEN) - 1;
  const budget = Math.min(LIMITS.briefTokens.usual, upTo);
  const { text, shown, omitted, untrusted } = await service.run("brief", { budget, upTo });
  // A line among the latest is easily overlooked, so it may come again when a prompt is about it.
  notes.shown.push(
    ...(shown.pinned ?? []),
    ...Object.keys(shown).filter((name) => shown[name]?.[0] === name),
  );
  return Object.keys(shown).length + omitted.length > 0 || untrusted ? [text] : [];
}

async function hitsFor(scene: Scene, request: string): Promise<string[]> {
  const long = request.length > 2 * PROMPT_END;
  const ends = long ? `${request.slice(0, PROMPT_END)}\n${request.slice(-PROMPT_END)}` : request;
  // The query may go to a team's server.
  const query = (await maskSecrets(ends)).replaceAll(MASK, " ").replaceAll(PRIVATE, " ").trim();
  if (query === "") return [];
  const { hits } = await scene.service.run("recall", { query, confident: true, limit: MOST_HITS });
  const lines = unseen(
    scene,
    hits.filter((hit) => "kind" in hit),
    MOST_HITS,
  ).map((hit) =>
    lineOf(
      hit,
      (hit.stale ? `, ${STALE}` : "") +
        (hit.conflicts ? `, may conflict with ${hit.conflicts.map(shortId).join(", ")}` : ""),
    ),
  );
  return lines.length > 0 ? ["These may bear on the request:", ...lines] : [];
}

async function fileNotes(scene: Scene, files: readonly string[]): Promise<string[]> {
  const { items } = await scene.service.run("about", { files, limit: LIMITS.recall.most });
  const fresh = unseen(scene, items, MOST_FILE_NOTES);
  if (fresh.length === 0) return [];
  const more = items.filter(({ id }) => !scene.notes.shown.includes(id)).length;
  return [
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
}

/** The first few that the model has not been shown, which from now on count as shown. */
function unseen<Item extends MemorySummary>({ notes }: Scene, items: readonly Item[], most: number): Item[] {
  const fresh = items
    .filter(({ id, page = id }) => !notes.shown.includes(id) && !notes.shown.includes(page))
    .slice(0, most);
  notes.shown.push(...fresh.map(({ id }) => id));
  return fresh;
}

function lineOf(memory: MemorySummary, warning: string): string {
  const subject = memory.title ?? memory.key;
  const text = oneLine(subject === undefined ? memory.text : `${subject}: ${memory.text}`);
  return `- [${shortId(memory.id)}] ${labelOf(memory)}${warning}: ${clip(text, LONGEST_LINE)}`;
}
