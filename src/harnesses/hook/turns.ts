import { checksum } from "../../core/digest.js";
import { withoutControls } from "../../core/secrets/controls.js";
import { maskRepeats, maskSecrets, secretPhrasesOf } from "../../core/secrets/mask.js";
import { PRIVATE } from "../../core/secrets/private.js";
import { privateWordsOf, withoutWords } from "../../core/secrets/repeats.js";
import { clip, oneLine } from "../../core/text.js";
import { afterTurn } from "../../features/conversations/exchange.js";
import { answerOf, callerOf, typedIn } from "../../features/conversations/own-text.js";
import type { HookCall } from "./payload.js";
import type { ConversationState } from "./state.js";

// What is noted of each turn, for the hand-off.

export const LONGEST = { request: 400, answer: 700, files: 400 };
/** Masked before it is cut, so that the cut leaves no half of a key. */
const READ = 6000;
/** A secret that an answer repeats may stand far down in a pasted log. */
const SEARCHED = 100_000;

/** Starts a new turn, and learns the words of its prompt that must not be stored. */
export async function withPrompt(before: ConversationState, prompt: string): Promise<ConversationState> {
  const turn = callerOf(prompt);
  if (!turn) return before;
  const marks = turn.said.includes(PRIVATE) ? privateWordsOf(typedIn(prompt)).map(privateMark) : undefined;
  const privateMarks = marks ? union(before.privateMarks, marks) : before.privateMarks;
  const state = withSecretsOf({ ...before, privateMarks }, turn.said);
  return {
    ...state,
    exchange: state.turn ? afterTurn(state.exchange ?? {}, state.turn) : state.exchange,
    turn: { ...turn, said: await captured(turn.said, LONGEST.request, state) },
  };
}

/** Adds the model's answer to the turn under way. Some harnesses give the prompt only now. */
export async function withAnswer(before: ConversationState, call: HookCall): Promise<ConversationState> {
  const prompted = !before.turn && call.prompt !== undefined ? await withPrompt(before, call.prompt) : before;
  const turn = prompted.turn ?? { kind: "notice", said: "" };
  // The answer to Rookery's reminder must not replace the answer to the request.
  if (call.answer === undefined || (prompted.aside && turn.answer)) return { ...prompted, turn };
  const answer = keptOf(call.answer, prompted);
  const state = withSecretsOf(prompted, answer);
  return {
    ...state,
    turn: { ...turn, answer: (await captured(answer, LONGEST.answer, state)) || turn.answer },
  };
}

/** An answer without the words that this conversation's prompts marked as private. */
export function keptOf(answer: string, state: ConversationState): string {
  return answerOf(answer, knows(state.privateMarks, privateMark));
}

/** The name of a file or a branch without the conversation's private words and secrets, of which the agent may have made it. */
export function keptName(name: string, state: ConversationState): string {
  const isPrivate = knows(state.privateMarks, privateMark);
  return withoutRepeats(isPrivate ? withoutWords(name, isPrivate) : name, state);
}

/** A text as it may be stored: masked, on one line, and cut to `length`. */
export async function captured(text: string, length: number, state: ConversationState): Promise<string> {
  const start = withoutControls(text.slice(0, READ));
  return clip(oneLine(await maskSecrets(withoutRepeats(start, state))), length);
}

function withSecretsOf(state: ConversationState, text: string): ConversationState {
  const marks = secretPhrasesOf(text.slice(0, SEARCHED)).map(secretMark);
  return marks.length > 0 ? { ...state, secretMarks: union(state.secretMarks, marks) } : state;
}

function union(known: readonly number[] = [], added: readonly number[] = []): number[] {
  return [...new Set([...known, ...added])];
}

function withoutRepeats(text: string, state: ConversationState): string {
  const isKnown = knows(state.secretMarks, secretMark);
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
