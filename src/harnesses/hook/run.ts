import { messageOf } from "../../core/errors.js";
import { VERSION } from "../../core/version.js";
import { answer, BUSY_WAIT_MS } from "./answer.js";
import { HookDeadline } from "./deadline.js";
import { jsonReply, type Reply } from "./dialects.js";
import { noteFailure } from "./failures.js";
import type { HookHost } from "./host.js";
import { type HookCall, type Payload, readCall } from "./payload.js";

/** From the event, with room to end a process within two seconds. */
const DEADLINE_MS = 1700;
const INPUT_WAIT_MS = 1200;

/** Answers one event. It never fails, never takes longer than its deadline, and keeps nothing in the process. */
export async function runHook(host: HookHost, input: Payload | Promise<Payload>): Promise<Reply> {
  const { harness, home, elapsedMs } = host;
  let call: HookCall | undefined;
  try {
    const inputWait = new HookDeadline(Math.max(INPUT_WAIT_MS, elapsedMs() + 100), elapsedMs);
    const payload = await inputWait.race("Its input did not arrive whole", Promise.resolve(input));
    if (payload.rookery_probe === true) return await probe(host);
    call = readCall(payload, harness);
    const deadline = new HookDeadline(call?.deadlineMs ?? DEADLINE_MS, elapsedMs);
    if (harness.chats) {
      const { isSharedChat, replyInSharedChat } = await import("./shared-chat.js");
      const isShared = isSharedChat(home, harness, payload, host.env);
      if (await deadline.race("Its conversation stayed locked", isShared))
        return replyInSharedChat(harness, call);
    }
    if (!call || call.moment === "tool") return harness.dialect.silence();
    return await deadline.race(`${call.event} took too long`, answer(host, call, deadline));
  } catch (error) {
    noteFailure(home, call?.harness ?? harness.name, error);
    return (call ?? harness).dialect.silence(call?.moment);
  }
}

/** Tells `setup --status` and `doctor` that the registered command starts, and can read its home. */
async function probe({ harness, home, connect }: HookHost): Promise<Reply> {
  const service = connect({ actor: undefined, busyWaitMs: BUSY_WAIT_MS });
  const problem = await service.run("hooks.status").then(() => undefined, messageOf);
  await service.close();
  return jsonReply({ rookery: VERSION, harness: harness.name, home, ok: problem === undefined, problem });
}
