import { checksum } from "../../core/digest.js";
import { withoutControls } from "../../core/secrets/controls.js";
import { maskRepeats, maskSecrets, secretPhrasesOf } from "../../core/secrets/mask.js";
import { PRIVATE } from "../../core/secrets/private.js";
import { privateWordsOf, withoutWords } from "../../core/secrets/repeats.js";
import { clip, oneLine } from "../../core/text.js";
import { afterTurn } from "../../features/conversations/exchange.js";
import { answerOf, callerOf, typedIn } from "../../features/conversations/own-text.js";
import type { Notes } from "./conversation.js";
import type { Scene } from "./scene.js";

// What is noted of each turn, for the hand-off.

export const LONGEST = { request: 400, answer: 700, files: 400 };
/** Masked before it is cut, so that the cut leaves no half of a key. */
const READ = 6000;
/** A secret that an answer repeats may stand far down in a pasted log. */
const SEARCHED = 100_000;

export async function notePrompt({ notes }: Scene, prompt: string): Promise<void> {
  const turn = callerOf(prompt);
  if (!turn) return;
  if (turn.said.includes(PRIVATE)) {
    const marks = privateWordsOf(typedIn(prompt)).map(privateMark);
    notes.privateMarks = [...new Set([...(notes.privateMarks ?? []), ...marks])];
  }
  noteSecrets(notes, turn.said);
  if (notes.turn) notes.exchange = afterTurn(notes.exchange ?? {}, notes.turn);
  notes.turn = { ...turn, said: await captured(turn.said, LONGEST.request, notes) };
}

export async function noteAnswer(scene: Scene): Promise<void> {
  const { call, notes } = scene;
  if (!notes.turn && call.prompt !== undefined) await notePrompt(scene, call.prompt);
  const turn = (notes.turn ??= { kind: "notice", said: "" });
  // The answer to Rookery's reminder must not replace the answer to the request.
  if (call.answer === undefined || (notes.aside && turn.answer)) return;
  const answer = keptOf(call.answer, notes);
  noteSecrets(notes, answer);
  turn.answer = (await captured(answer, LONGEST.answer, notes)) || turn.answer;
}

/** An answer without the words that this conversation's prompts marked as private. */
export function keptOf(answer: string, notes: Notes): string {
  return answerOf(answer, knows(notes.privateMarks, privateMark));
}

/** The same for the name of a file or a branch, which the agent may have made of those words, or of a secret. */
export function keptName(name: string, notes: Notes): string {
  const isPrivate = knows(notes.privateMarks, privateMark);
  return withoutRepeats(isPrivate ? withoutWords(name, isPrivate) : name, notes);
}

export async function captured(text: string, length: number, notes: Notes): Promise<string> {
  const start = withoutControls(text.slice(0, READ));
  return clip(oneLine(await maskSecrets(withoutRepeats(start, notes))), length);
}

function noteSecrets(notes: Notes, text: string): void {
  const marks = secretPhrasesOf(text.slice(0, SEARCHED)).map(secretMark);
  if (marks.length > 0) notes.secretMarks = [...new Set([...(notes.secretMarks ?? []), ...marks])];
}

function withoutRepeats(text: string, notes: Notes): string {
  const isKnown = knows(notes.secretMarks, secretMark);
  return isKnown ? maskRepeats(text, isKnown) : text;
}

function knows(
  marks: readonly number[] | undefined,
  markOf: (text: string) => number,
): ((text: string) => boolean) | undefined {
  const all = new Set(marks);
  return all.size > 0 ? (text) => all.has(markOf(text)) : undefined;
}

function privateMark(word: string): number {
  return Number.parseInt(checksum(word), 36) >>> 16;
}

function secretMark(phrase: string): number {
  return Number.parseInt(checksum(phrase), 36) >>> 12;
}
