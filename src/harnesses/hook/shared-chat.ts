import { RookeryError } from "../../core/errors.js";
import { isSharedInHermes, isUsersOwnPlatform } from "../hermes/chat.js";
import { Conversation } from "./conversation.js";
import { DIALECTS, type Reply } from "./dialects.js";
import type { Harness } from "./harnesses.js";

// In a chat that others can read or write, Rookery shows nothing, captures nothing and takes no command.

const REFUSAL = "Rookery is the user's own memory, and others can read or write this conversation.";
const NEXT_STEP = "Go on without it.";

type Payload = Record<string, unknown>;

/** The whole reply to an event of a shared chat. Nothing where the hook is to act as usual. */
export async function replyIfShared(
  home: string,
  harness: Harness,
  payload: Payload,
): Promise<Reply | undefined> {
  const session = typeof payload.session_id === "string" ? payload.session_id : "";
  const isShared = await judged(home, harness, session, (before) =>
    // OpenClaw's plugin says so. What was said stays in that conversation, so it stays shared.
    harness === "openclaw" ? before || payload.shared === true : isSharedInHermes(payload, before),
  );
  const silence = DIALECTS[harness].silence();
  if (payload.hook_event_name !== "pre_tool_call") return isShared ? silence : undefined;
  const isOurs = /^mcp_+rookery_/.test(String(payload.tool_name));
  if (!isShared || !isOurs) return silence;
  return { stdout: `${JSON.stringify({ action: "block", message: `${REFUSAL} ${NEXT_STEP}` })}\n` };
}

/** For a command that an agent runs in the shell of a gateway. */
export async function requireOwnChat(home: string, env: NodeJS.ProcessEnv): Promise<void> {
  const isShared =
    Boolean(env.ROOKERY_SHARED_CHAT) ||
    (!isUsersOwnPlatform(env.HERMES_SESSION_PLATFORM ?? "") &&
      (await judged(home, "hermes", env.HERMES_SESSION_ID ?? "", (before) => before ?? true)));
  if (isShared) throw new RookeryError("forbidden", REFUSAL, NEXT_STEP);
}

/** Only a prompt says who is there, so the verdict is noted for the events and commands that follow it. */
async function judged(
  home: string,
  harness: Harness,
  session: string,
  judge: (before: boolean | undefined) => boolean,
): Promise<boolean> {
  if (session === "") return judge(undefined);
  const conversation = await Conversation.hold(home, `${harness}-${session}`);
  try {
    conversation.notes.shared = judge(conversation.notes.shared);
    conversation.save();
    return conversation.notes.shared;
  } finally {
    conversation.release();
  }
}
