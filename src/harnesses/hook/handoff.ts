import { checksum } from "../../core/digest.js";
import { clip } from "../../core/text.js";
import { FILES_LINE, HOOK_KEY } from "../../features/brief/handoffs.js";
import { afterTurn, type Exchange } from "../../features/conversations/exchange.js";
import { branchOf, findRepository } from "../../machine/repository.js";
import { type HandOffPlace, handOffPlaces } from "./handoff-places.js";
import type { Scene } from "./scene.js";
import { noteFiles } from "./turn-files.js";
import { captured, keptName, keptOf, LONGEST } from "./turns.js";

const MOST_FILES = 12;
/** For a harness that announces a compaction before every request. */
const REWRITE_AFTER_MS = 10 * 60_000;

/** Saves where the conversation stands, in place of its earlier hand-off. */
export async function handOff(scene: Scene): Promise<void> {
  const { call, cwd, notes, service, now } = scene;
  const routine = call.moment === "compact" && !call.compacts;
  if (routine && now - (notes.handedOff?.at ?? -Infinity) < REWRITE_AFTER_MS) return;

  await noteFiles(scene, notes.workingSince, false);
  const exchange = await exchangeOf(scene);
  const handOffs = [];
  for (const place of handOffPlaces(scene))
    if (exchange.request || place.changed.length > 0)
      handOffs.push({ folder: place.folder, text: await textOf(scene, exchange, place) });
  const sum = checksum(JSON.stringify(handOffs));
  if (handOffs.length === 0 || notes.handedOff?.checksum === sum) return;

  const key = `${HOOK_KEY}${call.harness}:${clip(call.session ?? "", 200)}`;
  for (const { folder, text } of handOffs) {
    const there = folder === cwd ? service : scene.serviceIn(folder);
    if (there === service || (await there.run("hooks.status")).moments.handoff.on)
      await there.run("remember", {
        text,
        kind: "handoff",
        key,
        source: scene.above?.folder,
        visibility: "personal",
      });
    if (there !== service) await there.close();
  }
  notes.handedOff = { at: now, checksum: sum };
}

async function textOf(
  { notes }: Scene,
  { request, answer, remark }: Exchange,
  { folder, changed }: HandOffPlace,
): Promise<string> {
  const repository = findRepository(folder);
  const branch = repository && branchOf(repository);
  const more = changed.length > MOST_FILES ? ` and ${changed.length - MOST_FILES} more` : "";
  const files = await captured(
    keptName(changed.slice(0, MOST_FILES).join(", "), notes),
    LONGEST.files,
    notes,
  );
  const also = [remark?.said, remark?.answer].filter(Boolean).join(" → ");
  return [
    `Hand-off${branch === undefined ? "" : ` on branch ${keptName(branch, notes)}`}.`,
    request && `Request: ${await captured(request, LONGEST.request, notes)}`,
    answer && `Last answer: ${await captured(keptOf(answer, notes), LONGEST.answer, notes)}`,
    also && `Also said: ${await captured(also, LONGEST.request, notes)}`,
    files && `${FILES_LINE}${files}${more}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** The notes lack what was said before hooks were set up, and the words of a turn that is still going. */
async function exchangeOf({ call, notes: { exchange = {}, turn } }: Scene): Promise<Exchange> {
  const knowsRequest = exchange.request !== undefined || turn?.kind === "request";
  const turns =
    call.transcript !== undefined && !(knowsRequest && turn?.answer)
      ? (await import("./transcript.js")).turnsIn(call.transcript)
      : [];
  const before = knowsRequest ? exchange : turns.reduce(afterTurn, exchange);
  return turn ? afterTurn(before, { ...turn, answer: turn.answer ?? turns.at(-1)?.answer }) : before;
}
