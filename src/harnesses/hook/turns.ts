import { checksum } from "../../core/digest.js";
import { withoutControls } from "../../core/secrets/controls.js";
import { maskSecrets } from "../../core/secrets/mask.js";
import { PRIVATE } from "../../core/secrets/private.js";
import { privateWordsOf } from "../../core/secrets/repeats.js";
import { clip, oneLine } from "../../core/text.js";
import { afterTurn } from "../../features/conversations/exchange.js";
import { answerOf, callerOf, typedIn } from "../../features/conversations/own-text.js";
import type { Notes } from "./conversation.js";
import type { Scene } from "./scene.js";

// What is noted of each turn, for the hand-off.

export const LONGEST = { request: 400, answer: 700, files: 400 };
/** Masked before it is cut, so that the cut leaves no half of a key. */
const READ = 6000;

export async function notePrompt({ notes }: Scene, prompt: string): Promise<void> {
  const turn = callerOf(prompt);
  if (!turn) return;
  if (turn.said.includes(PRIVATE)) {
    const marks = privateWordsOf(typedIn(prompt)).map(markOf);
    notes.privateMarks = [...new Set([...(notes.privateMarks ?? []), ...marks])];
  }
  if (notes.turn) notes.exchange = afterTurn(notes.exchange ?? {}, notes.turn);
  notes.turn = { ...turn, said: await captured(turn.said, LONGEST.request) };
}

export async function noteAnswer(scene: Scene): Promise<void> {
  const { call, notes } = scene;
  if (!notes.turn && call.prompt !== undefined) await notePrompt(scene, call.prompt);
  const turn = (notes.turn ??= { kind: "notice", said: "" });
  // The answer to Rookery's reminder must not replace the answer to the request.
  if (call.answer !== undefined && !(notes.aside && turn.answer))
    turn.answer = (await captured(keptOf(call.answer, notes), LONGEST.answer)) || turn.answer;
}

/** An answer without the words that this conversation's prompts marked as private. */
export function keptOf(answer: string, { privateMarks }: Notes): string {
  const marks = new Set(privateMarks);
  return answerOf(answer, marks.size > 0 ? (word) => marks.has(markOf(word)) : undefined);
}

function markOf(word: string): number {
  return Number.parseInt(checksum(word), 36) >>> 16;
}

export async function captured(text: string, length: number): Promise<string> {
  return clip(oneLine(await maskSecrets(withoutControls(text.slice(0, READ)))), length);
}
