// Rookery's plugin for OpenClaw. `rookery setup openclaw` installs it and fills in the command.
import { execFile } from "node:child_process";

const COMMAND = ["rookery", "hook", "--harness", "openclaw"];
const PATIENCE_MS = 2500;
const MOST_SESSIONS = 1000;
/** The terminal, the gateway's own page, and runs that nobody's message starts. */
const OWN_CHANNELS = ["webchat", "tui", "cli", "heartbeat", "cron", "cron-event", "exec-event"];
const SHARED_KEY = /(?:^|:)(?:group|channel|room|hook):/i;
/** OpenClaw does not say who started such a run, and it may be a group's agent. */
const SPAWNED_KEY = /(?:^|:)(?:subagent|acp):/i;
/** Where no channel is named: the main conversation, a timer's, or a run outside the gateway, which has no key. */
const OWN_KEY = /^(?:agent:[^:]+:)?(?:|main|cron:.+|explicit:.+)$/i;
const REFUSAL =
  "Rookery is the user's own memory, and others can read or write this conversation. Go on without it.";

/** The hook's reply. Memory must never fail a turn, so any trouble is an empty reply. */
async function ask(payload) {
  try {
    const output = await new Promise((resolve, reject) => {
      const options = { timeout: PATIENCE_MS, killSignal: "SIGKILL", windowsHide: true };
      const child = execFile(COMMAND[0], COMMAND.slice(1), options, (error, stdout) =>
        error ? reject(error) : resolve(stdout),
      );
      child.stdin.on("error", () => {}).end(JSON.stringify(payload));
    });
    return JSON.parse(output) ?? {};
  } catch {
    return {};
  }
}

const isText = (value) => typeof value === "string" && value !== "";

const lower = (value) => String(value ?? "").toLowerCase();

/** "telegram:123" and "user:123" both name 123. */
const idOf = (entry, channel) =>
  lower(entry)
    .replace(`${channel}:`, "")
    .replace(/^(?:user|tg):/, "");

/** By OpenClaw's own list of owners. Without one, the only sender whom the channel lets in. */
function isOwner(config, channel, sender) {
  const allowed = config.channels?.[channel]?.allowFrom ?? [];
  const listed = config.commands?.ownerAllowFrom ?? [];
  const owners = listed.length > 0 || allowed.length > 1 ? listed : allowed;
  return Boolean(sender) && owners.some((entry) => idOf(entry, channel) === idOf(sender, channel));
}

/**
 * Who is in this turn beside the user: "others", "nobody", or "unknown", as when a timer's run is
 * delivered to some chat.
 */
function company(config, facts) {
  const channel = lower(facts.channel ?? facts.messageProvider);
  const { sessionKey = "", senderId, chatId = facts.channelId } = facts;
  const chatType = lower(facts.chatType ?? facts.channelContext?.chat?.type);
  if (SHARED_KEY.test(sessionKey) || facts.isGroup || !/^(?:|direct|dm|private)$/.test(chatType))
    return "others";
  if (facts.senderIsOwner === false) return "others";
  const source = facts.inputProvenance?.sourceSessionKey ?? "";
  if (SHARED_KEY.test(source) || SPAWNED_KEY.test(sessionKey)) return "unknown";
  // With this setting a group has the same key as the owner's direct messages.
  const joinsGroups = [config, ...(config.bindings ?? [])].some((one) => one.session?.groupScope === "main");
  if (channel === "" && OWN_KEY.test(sessionKey) && !senderId && !chatId && !joinsGroups) return "nobody";
  const peer = /:(?:direct|dm):([^:]+)/.exec(sessionKey)?.[1];
  if (OWN_CHANNELS.includes(channel) && peer === undefined) return "nobody";
  if (!facts.senderIsOwner && !isOwner(config, channel, senderId ?? peer ?? chatId))
    return senderId ? "others" : "unknown";
  return joinsGroups && peer === undefined && !isOwner(config, channel, chatId) ? "unknown" : "nobody";
}

function usesRookery({ toolName, params }) {
  const reached = [params?.command, params?.cmd, params?.code, params?.path, params?.file_path];
  return /rookery/i.test([toolName, ...reached].join(" "));
}

export default {
  id: "rookery",
  name: "Rookery",
  register(api) {
    // Only a prompt always names the workspace and the sender. The gateway's own folder is not the workspace.
    const sessions = new Map();

    /** What is known of an event's conversation, with what the event adds. */
    function sessionOf(event, context, startsTurn = false) {
      const key = context.sessionKey ?? event.sessionKey;
      const id = event.sessionId ?? context.sessionId;
      const known =
        sessions.get(id ?? key) ?? [...sessions.values()].findLast((one) => !id && one.key === key);
      const facts = { ...event, ...context, ...context.requester };
      const now = company(api.runtime?.config?.current?.() ?? api.config ?? {}, facts);
      // What others wrote stays in the conversation, and they can ask for what is said after them.
      const stays = known?.company === "others" || (known && !startsTurn && now !== "others");
      const session = {
        id: known?.id ?? id ?? key,
        key: key ?? known?.key,
        cwd: context.workspaceDir ?? event.cwd ?? known?.cwd,
        company: stays ? known.company : now,
      };
      sessions.delete(session.id);
      sessions.set(session.id, session);
      if (sessions.size > MOST_SESSIONS) sessions.delete(sessions.keys().next().value);
      return session;
    }

    function on(name, fieldsOf = () => ({}), answer = () => undefined) {
      api.on(name, async (event = {}, context = {}) => {
        const session = sessionOf(event, context, name === "before_prompt_build");
        const call = { hook_event_name: name, session_id: session.id, cwd: session.cwd };
        if (session.company === "nobody") return answer(await ask({ ...call, ...fieldsOf(event) }));
        // The hook gets none of the words. It notes that the conversation is shared, for after a restart.
        if (session.company === "others" && name === "before_prompt_build")
          await ask({ ...call, shared: true });
        return undefined;
      });
    }

    on(
      "before_prompt_build",
      (event) => ({ prompt: event.currentUserMessage ?? event.prompt }),
      ({ context }) => (isText(context) ? { prependContext: context } : undefined),
    );
    on(
      "before_agent_finalize",
      (event) => ({
        last_assistant_message: event.lastAssistantMessage,
        stop_hook_active: event.stopHookActive === true,
      }),
      ({ continue: reason }) =>
        isText(reason)
          ? {
              action: "revise",
              reason,
              retry: { instruction: reason, idempotencyKey: "rookery", maxAttempts: 1 },
            }
          : undefined,
    );
    on("before_compaction");
    on("session_end");

    const isShared = (event, context = {}) => sessionOf(event, context).company !== "nobody";
    api.on("before_tool_call", (event, context) =>
      usesRookery(event) && isShared(event, context) ? { block: true, blockReason: REFUSAL } : undefined,
    );
    // For a script that runs `rookery` without naming it.
    api.on("resolve_exec_env", (event, context) =>
      isShared(event, context) ? { ROOKERY_SHARED_CHAT: "1" } : undefined,
    );
  },
};
