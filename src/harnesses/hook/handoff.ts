import { checksum } from "../../core/digest.js";
import { clip } from "../../core/text.js";
import { FILES_LINE, HOOK_KEY } from "../../features/brief/handoffs.js";
import { afterTurn, type Exchange } from "../../features/conversations/exchange.js";
import { branchOf, findRepository } from "../../machine/repository.js";
import { type HandOffPlace, handOffPlaces } from "./handoff-places.js";
import type { Hook } from "./hook.js";
import type { ConversationState } from "./state.js";
import { withChangedFiles } from "./turn-files.js";
import { captured, keptName, keptOf, LONGEST } from "./turns.js";

const MOST_FILES = 12;
/** How often the hand-off is saved where a harness announces a compaction before every request. */
const REWRITE_AFTER_MS = 10 * 60_000;

/** Saves where the conversation stands, in place of its earlier hand-off. */
export async function handOff(hook: Hook, before: ConversationState): Promise<ConversationState> {
  const { call, cwd, service, now } = hook;
  const routine = call.moment === "compact" && !call.compacts;
  if (routine && now - (before.handedOff?.at ?? -Infinity) < REWRITE_AFTER_MS) return before;

  const state = (await withChangedFiles(hook, before, before.workingSince)) ?? before;
  const exchange = await exchangeOf(hook, state);
  const handOffs = [];
  for (const place of handOffPlaces(hook, state))
    if (exchange.request || place.changed.length > 0)
      handOffs.push({ folder: place.folder, text: await textOf(state, exchange, place) });
  const sum = checksum(JSON.stringify(handOffs));
  if (handOffs.length === 0 || state.handedOff?.checksum === sum) return state;

  const key = `${HOOK_KEY}${call.harness}:${clip(call.session ?? "", 200)}`;
  for (const { folder, text } of handOffs) {
    const there = folder === cwd ? service : hook.serviceIn(folder);
    if (there === service || (await there.run("hooks.status")).moments.handoff.on)
      await there.run("remember", {
        text,
        kind: "handoff",
        key,
        source: hook.above?.folder,
        visibility: "personal",
      });
  }
  return { ...state, handedOff: { at: now, checksum: sum } };
}

async function textOf(
  state: ConversationState,
  { request, answer, remark }: Exchange,
  { folder, changed }: HandOffPlace,
): Promise<string> {
  const repository = findRepository(folder);
  const branch = repository && branchOf(repository);
  const more = changed.length > MOST_FILES ? ` and ${changed.length - MOST_FILES} more` : "";
  const files = await captured(
    keptName(changed.slice(0, MOST_FILES).join(", "), state),
    LONGEST.files,
    state,
  );
  const also = [remark?.said, remark?.answer].filter(Boolean).join(" → ");
  return [
    `Hand-off${branch === undefined ? "" : ` on branch ${keptName(branch, state)}`}.`,
    request && `Request: ${await captured(request, LONGEST.request, state)}`,
    answer && `Last answer: ${await captured(keptOf(answer, state), LONGEST.answer, state)}`,
    also && `Also said: ${await captured(also, LONGEST.request, state)}`,
    files && `${FILES_LINE}${files}${more}`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** The state lacks what was said before hooks were set up, and the words of a turn that is still going. */
async function exchangeOf({ call }: Hook, { exchange = {}, turn }: ConversationState): Promise<Exchange> {
  const knowsRequest = exchange.request !== undefined || turn?.kind === "request";
  const turns =
    call.transcript !== undefined && !(knowsRequest && turn?.answer)
      ? await (await import("./transcript.js")).turnsIn(call.transcript, call.harness)
      : [];
  const before = knowsRequest ? exchange : turns.reduce(afterTurn, exchange);
  return turn ? afterTurn(before, { ...turn, answer: turn.answer ?? turns.at(-1)?.answer }) : before;
}
