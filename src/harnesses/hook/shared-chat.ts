import { RookeryError } from "../../core/errors.js";
import { textAt } from "../../core/objects.js";
import type { Harness } from "../harness.js";
import { HARNESSES } from "../list.js";
import type { Reply } from "./dialects.js";
import type { HookCall, Payload } from "./payload.js";
import { stateFileOf, updateState } from "./state-file.js";

// In a chat that others can read or write, Rookery shows nothing, captures nothing and takes no command.

const REFUSAL = "Rookery is the user's own memory, and others can read or write this conversation.";
const NEXT_STEP = "Go on without it.";

export async function isSharedChat(
  home: string,
  { name, chats }: Harness,
  payload: Payload,
  env: NodeJS.ProcessEnv,
): Promise<boolean> {
  const session = textAt(payload, ["session_id"]);
  return chats !== undefined && judged(home, name, session, (before) => chats.isShared(payload, before, env));
}

/** Silence, or a refusal where the model is about to call one of Rookery's tools. */
export function replyInSharedChat({ dialect }: Harness, call: HookCall | undefined): Reply {
  const refusal = call?.moment === "tool" ? dialect.refuseTool?.(`${REFUSAL} ${NEXT_STEP}`) : undefined;
  return refusal ?? dialect.silence();
}

/** Refuses a command that an agent runs for a chat, unless a hook has found that only the user is there. */
export async function requireOwnChat(home: string, env: NodeJS.ProcessEnv): Promise<void> {
  let isShared = Boolean(env.ROOKERY_SHARED_CHAT);
  for (const { name, shell } of HARNESSES.filter(({ chats }) => chats?.isChatShell?.(env)))
    isShared ||= await judged(home, name, shell.session && env[shell.session], (before) => before ?? true);
  if (isShared) throw new RookeryError("forbidden", REFUSAL, NEXT_STEP);
}

/** Only a prompt says who is there, so the verdict is noted for the events and commands that follow it. */
async function judged(
  home: string,
  harness: string,
  session: string | undefined,
  judge: (before: boolean | undefined) => boolean,
): Promise<boolean> {
  if (!session) return judge(undefined);
  const { state } = await updateState(stateFileOf(home, { harness, session }), (before) => ({
    state: { ...before, shared: judge(before.shared) },
  }));
  return state.shared;
}
