import { checksum } from "../core/digest.js";
import { clip, oneLine } from "../core/text.js";
import { branchOf, findRepository } from "../local/repository.js";
import { maskSecrets } from "../secrets/mask.js";
import { requestIn, withoutOwnText } from "./own-text.js";
import type { Scene } from "./scene.js";

const LONGEST = { request: 400, answer: 700, files: 400 };
/** Masked before it is cut, so that the cut leaves no half of a key. */
const READ = 6000;
const MOST_FILES = 12;
/** "Yes, do that" means nothing without the request before it. */
const SHORTEST_REQUEST = 16;
/** For a harness that announces a compaction before every request. */
const REWRITE_AFTER_MS = 10 * 60_000;

export async function noteRequest({ notes }: Scene, request: string): Promise<void> {
  const said = await captured(request, LONGEST.request);
  const earlier = Buffer.byteLength(said) < SHORTEST_REQUEST && notes.request?.split(" → ")[0];
  notes.request = earlier && earlier !== said ? `${earlier} → ${said}` : said;
  notes.answer = undefined;
}

export async function noteAnswer(scene: Scene): Promise<void> {
  const { call, notes } = scene;
  const request =
    notes.request === undefined && call.prompt !== undefined ? requestIn(call.prompt) : undefined;
  if (request !== undefined) await noteRequest(scene, request);
  // The answer to "thanks", or to Rookery's reminder, must not replace the answer to the request.
  if (call.answer !== undefined && !(notes.aside && notes.answer))
    notes.answer = await captured(withoutOwnText(call.answer), LONGEST.answer);
}

/** Saves where the conversation stands, in place of its earlier hand-off. */
export async function handOff({ call, cwd, notes, service, now, msLeft }: Scene): Promise<void> {
  const routine = call.moment === "compact" && !call.compacts;
  if (routine && now - (notes.handedOff?.at ?? -Infinity) < REWRITE_AFTER_MS) return;

  // The notes lack what was said before hooks were set up, and the words of a turn that is still going.
  const told =
    call.transcript !== undefined && !(notes.request && notes.answer)
      ? (await import("./transcript.js")).lastExchange(call.transcript)
      : {};
  const request = notes.request ?? (await captured(told.request ?? "", LONGEST.request));
  const answer = notes.answer ?? (await captured(withoutOwnText(told.answer ?? ""), LONGEST.answer));
  if (request === "") return;

  const repository = findRepository(cwd);
  const changed = await (await import("../local/changes.js")).changedFiles(
    cwd,
    notes.startedAt ?? now,
    msLeft() / 2,
  );
  const more = changed.length > MOST_FILES ? ` and ${changed.length - MOST_FILES} more` : "";
  const files = await captured(
    changed
      .slice(0, MOST_FILES)
      .map(({ path }) => path)
      .join(", "),
    LONGEST.files,
  );
  const branch = repository && branchOf(repository);
  const text = [
    `Hand-off${branch === undefined ? "" : ` on branch ${branch}`}.`,
    `Request: ${request}`,
    answer && `Last answer: ${answer}`,
    files && `Files changed: ${files}${more}`,
  ]
    .filter(Boolean)
    .join("\n");
  if (notes.handedOff?.checksum === checksum(text)) return;
  const key = `handoff:${call.harness}:${clip(call.session ?? "", 200)}`;
  await service.run("remember", { text, kind: "handoff", key, visibility: "personal" });
  notes.handedOff = { at: now, checksum: checksum(text) };
}

async function captured(text: string, length: number): Promise<string> {
  return clip(oneLine(await maskSecrets(text.slice(0, READ))), length);
}
