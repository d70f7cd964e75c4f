import * as z from "zod/mini";
import { PROMPT_KINDS } from "../../features/conversations/exchange.js";

const [time, text] = [z.optional(z.number()), z.optional(z.string())];

const STATE = z.object({
  /** The ids of memories, and the names of pages, that the model has been shown. */
  shown: z.array(z.string()),
  /** Whether the brief has yet to be shown. Absent until the conversation's first event. */
  needsBrief: z.optional(z.boolean()),
  /** How far it has been given the news of its todos: a cursor of `changes`. */
  newsAfter: text,
  /** Others can read or write it. Only those in chat apps are judged. */
  shared: z.optional(z.boolean()),
  turnStartedAt: time,
  remindedAt: time,
  /** The start of the earliest turn whose end has not been seen. */
  workingSince: time,
  /** The latest turn, and what stood before it. Their texts are masked and cut short. */
  turn: z.optional(
    z.object({
      kind: z.enum(PROMPT_KINDS),
      said: z.string(),
      answer: text,
      changed: z.optional(z.boolean()),
    }),
  ),
  exchange: z.optional(
    z.object({
      request: text,
      answer: text,
      remark: z.optional(z.object({ said: z.string(), answer: text })),
    }),
  ),
  /** A 16-bit hash of each word that was marked private: enough to find it in an answer, too little to tell it. */
  privateMarks: z.optional(z.array(z.number())),
  /** The same for its secrets, with 20 bits. */
  secretMarks: z.optional(z.array(z.number())),
  /** Those that changed during its turns, the latest first. */
  files: z.optional(z.array(z.string())),
  /** The turn under way answers Rookery's reminder. */
  aside: z.optional(z.boolean()),
  handedOff: z.optional(z.object({ at: z.number(), checksum: z.string() })),
  /** The latest events, each with the registration that it came through. */
  handled: z.array(z.object({ checksum: z.string(), via: z.string(), at: z.number() })),
});

/** What hooks carry from one event of a conversation to the next. Losing most of it only repeats a memory or a reminder. */
export type ConversationState = Frozen<z.infer<typeof STATE>>;

type Frozen<Value> = { readonly [Key in keyof Value]: Frozen<Value[Key]> };

const NEW_STATE: ConversationState = { shown: [], handled: [] };

/** Anything that is no state reads as that of a new conversation. */
export function stateFrom(json: unknown): ConversationState {
  return STATE.safeParse(json).data ?? NEW_STATE;
}

export function withShown(state: ConversationState, keys: readonly string[]): ConversationState {
  return { ...state, shown: [...state.shown, ...keys] };
}

/** Lines for the model, and the state in which they count as shown. */
export interface Lines {
  readonly lines: readonly string[];
  readonly state: ConversationState;
}
