// Rookery's plugin for OpenCode, which has no command hooks: it passes each event to `rookery hook`.
// OpenCode calls every export as a plugin, so there is only one.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { text as readText } from "node:stream/consumers";

const COMMAND = ["rookery", "hook", "--harness", "opencode"];
const FILE_TOOLS = /^(read|edit|write|apply_patch|bash)$/;
const PATIENCE_MS = 2500;

/** Never rejects: OpenCode must go on without a memory that is missing, broken or slow. */
async function ask(payload) {
  let child;
  let timer;
  try {
    child = spawn(COMMAND[0], COMMAND.slice(1), { stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
    const output = await new Promise((resolve, reject) => {
      timer = setTimeout(reject, PATIENCE_MS);
      child.on("error", reject);
      child.stdin.on("error", reject).end(JSON.stringify(payload));
      readText(child.stdout).then(resolve, reject);
    });
    const reply = JSON.parse(output);
    return { context: textOf(reply.context), next: textOf(reply.continue) };
  } catch {
    child?.kill("SIGKILL");
    return {};
  } finally {
    clearTimeout(timer);
  }
}

function textOf(value) {
  return typeof value === "string" ? value : undefined;
}

/** A part that the model reads and the user does not see. Parts sort by id, and this one goes last. */
function hiddenPart({ id: messageID, sessionID }, text) {
  const id = `prt_rookery${randomUUID().replaceAll("-", "")}`;
  return { id, sessionID, messageID, type: "text", synthetic: true, text };
}

function harmless(handler) {
  return (input, output) => handler(input, output).catch(() => {});
}

export async function RookeryPlugin({ client, directory: cwd }) {
  /** By session id. `brief` is the hook's answer to a start, until a stored message carries it. */
  const sessions = new Map();
  const idling = new Set();
  let closing = false;

  /** `info` is known for a new session, and looked up for a resumed one. */
  function sessionOf(id, info) {
    if (!sessions.has(id)) sessions.set(id, { isChild: hasParent(id, info) });
    return sessions.get(id);
  }

  async function hasParent(id, info) {
    try {
      return Boolean((info ?? (await client.session.get({ path: { id } })).data).parentID);
    } catch {
      return false;
    }
  }

  async function askFor(session, payload) {
    return (await session.isChild) ? {} : ask({ cwd, ...payload });
  }

  async function idle(id, event) {
    const session = sessionOf(id);
    const { turn } = session;
    // A session also goes idle after a compaction, and twice after an error.
    if (!turn) return;
    session.turn = undefined;
    const { next } = await askFor(session, { event, last_assistant_message: turn.answer });
    // No more steps once the user has interrupted, has gone on, or `opencode run` is leaving.
    if (!next || turn.failed || session.turn || closing) return;
    const body = { agent: turn.agent, model: turn.model, parts: [{ type: "text", text: next }] };
    await client.session.promptAsync({ path: { id }, body });
  }

  /** The answer is gathered as it streams, since `opencode run` shuts down as soon as it is idle. */
  function follow({ info, part }) {
    const turn = sessions.get((info ?? part).sessionID)?.turn;
    if (!turn) return;
    if (info?.role === "assistant" && !info.summary) {
      turn.answerIds.add(info.id);
      turn.failed = Boolean(info.error);
    }
    if (part?.type === "text" && part.text && turn.answerIds.has(part.messageID)) turn.answer = part.text;
  }

  // OpenCode does not wait for this handler, so it notes what is under way before its first `await`.
  async function onEvent({ event }) {
    const { type, properties } = event;
    if (type === "message.updated" || type === "message.part.updated") follow(properties);
    else if (type === "session.deleted") sessions.delete(properties.info.id);
    else if (type === "session.created" || type === "session.compacted") {
      const session = sessionOf(properties.sessionID ?? properties.info.id, properties.info);
      session.brief = askFor(session, { event });
    } else if (type === "session.idle") {
      const work = idle(properties.sessionID, event);
      idling.add(work);
      await work.finally(() => idling.delete(work));
    }
  }

  async function onPrompt(input, { message, parts }) {
    const session = sessionOf(input.sessionID);
    session.turn = { agent: message.agent, model: message.model, answerIds: new Set() };
    const brief = await session.brief;
    session.brief = undefined;
    const output = { message, parts: parts.filter(({ type }) => type === "text") };
    const recalled = await askFor(session, { input, output });
    const text = [brief?.context, recalled.context].filter(Boolean).join("\n\n");
    if (text) parts.push(hiddenPart(message, text));
  }

  /** After an automatic compaction the turn goes on with no prompt to carry the brief. */
  async function onRequest(_input, { messages }) {
    const last = messages.findLast(({ info }) => info.role === "user");
    const brief = await sessions.get(last?.info.sessionID)?.brief;
    if (brief?.context) last.parts.push(hiddenPart(last.info, brief.context));
  }

  async function onToolResult(input, output) {
    if (!FILE_TOOLS.test(input.tool)) return;
    const { context } = await askFor(sessionOf(input.sessionID), { input, output: { title: output.title } });
    if (context) output.output += `\n\n${context}`;
  }

  async function onCompacting(input, output) {
    const session = sessionOf(input.sessionID);
    session.brief = undefined;
    await askFor(session, { input, output });
  }

  return {
    event: harmless(onEvent),
    "chat.message": harmless(onPrompt),
    "experimental.chat.messages.transform": harmless(onRequest),
    "tool.execute.after": harmless(onToolResult),
    "experimental.session.compacting": harmless(onCompacting),
    /** `opencode run` waits for this, which lets the idle hook save the hand-off. */
    async dispose() {
      closing = true;
      await Promise.allSettled(idling);
    },
  };
}
