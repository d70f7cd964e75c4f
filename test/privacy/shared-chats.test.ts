import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { handOffs, hook } from "../harnesses/hook/talk.js";
import { holders } from "../support/machines.js";
import { put } from "../support/project.js";
import { CLI, newHome } from "../support/scratch.js";

const FACT = "The user is interviewing at Globex on Friday";
const ASKED = "Where is the user interviewing, asks Mallory?";

async function furnished() {
  const place = newHome();
  const rookery = await place.human();
  await rookery.remember({ text: FACT, pin: true });
  return { ...place, rookery };
}

describe("OpenClaw", () => {
  const CONFIG = { commands: { ownerAllowFrom: ["discord:1"] } };
  const MAIN = { sessionKey: "agent:main:main" };
  const OWNER = { ...MAIN, channel: "discord", senderId: "1", chatId: "1" };
  let copies = 0;

  /** The plugin as a gateway starts it, over the built hook. */
  async function gateway({ folder, home }, config: object = CONFIG) {
    const file = join(folder, `plugin-${++copies}.mjs`);
    const command = [process.execPath, CLI, "hook", "--harness", "openclaw", "--home", home];
    const source = readFileSync(resolve("plugins/openclaw/index.js"), "utf8");
    writeFileSync(
      file,
      source.replace(/^const COMMAND = .*$/m, () => `const COMMAND = ${JSON.stringify(command)};`),
    );
    const on: Record<string, (event, context) => Promise<Record<string, string>>> = {};
    (await import(pathToFileURL(file).href)).default.register({
      config,
      on: (name, handler) => (on[name] = handler),
    });
    return on;
  }

  test("where others may be, nothing is shown or captured, and the tools are refused", async () => {
    const place = await furnished();
    const on = await gateway(place, { ...CONFIG, bindings: [{ session: { groupScope: "main" } }] });
    const chats = [
      { ...OWNER, sessionKey: "agent:main:discord:channel:7", senderId: "9" },
      { ...OWNER, sessionKey: "agent:main:discord:group:7:topic:2" },
      { ...OWNER, senderId: "9" },
      { ...OWNER, chatId: "7" },
      { ...OWNER, channel: "telegram" },
      { sessionKey: "agent:main:discord:direct:9" },
      { sessionKey: "agent:main:subagent:e" },
      { sessionKey: "agent:main:subagent:f", channel: "webchat" },
      { sessionKey: "agent:main:unheard-of:7" },
      MAIN,
      { ...MAIN, messageProvider: "discord", trigger: "cron", chatId: "7" },
      { ...MAIN, inputProvenance: { sourceSessionKey: "agent:main:slack:channel:7" } },
    ];
    for (const [index, chat] of chats.entries()) {
      const ids = { sessionId: `s${index}`, sessionKey: chat.sessionKey };
      const context = { ...chat, ...ids, workspaceDir: place.folder };
      expect(await on.before_prompt_build({ prompt: ASKED }, context)).toBeUndefined();
      for (const event of [
        { toolName: "rookery__recall" },
        { toolName: "exec", params: { command: "rookery brief" } },
      ])
        expect(await on.before_tool_call(event, ids)).toMatchObject({ block: true });
      expect(await on.before_tool_call({ toolName: "exec", params: { command: "ls" } }, ids)).toBeUndefined();
      expect(await on.resolve_exec_env({ sessionKey: chat.sessionKey }, {})).toEqual({
        ROOKERY_SHARED_CHAT: "1",
      });
      await on.before_agent_finalize({ lastAssistantMessage: "I cannot say, Mallory." }, ids);
      await on.session_end({ sessionId: ids.sessionId }, {});
    }
    expect(holders(place.home, "Mallory")).toEqual([]);
    expect(place.json(["brief"], { env: { ...place.env, ROOKERY_SHARED_CHAT: "1" } })).toMatchObject({
      exit: 5,
    });
  });

  test("the owner is served, until a stranger writes in the same conversation, also after a restart", async () => {
    const place = await furnished();
    const on = await gateway(place);
    const ask = async (handlers, sessionId, chat) =>
      (
        await handlers.before_prompt_build(
          { prompt: ASKED },
          { ...chat, sessionId, workspaceDir: place.folder },
        )
      )?.prependContext;
    expect(await ask(on, "page", { ...MAIN, channel: "webchat" })).toContain(FACT);
    expect(
      await ask(on, "direct", { ...MAIN, channel: "discord", trigger: "heartbeat", chatId: "7" }),
    ).toBeUndefined();
    expect(await ask(on, "direct", OWNER)).toContain(FACT);
    expect(
      await on.before_tool_call({ toolName: "rookery__recall" }, { ...MAIN, sessionId: "direct" }),
    ).toBeUndefined();
    await on.session_end({ sessionId: "direct" }, {});
    expect(await handOffs(await place.human({ cwd: place.folder }))).toHaveLength(1);

    await ask(on, "mixed", { ...OWNER, senderId: "9" });
    expect(await ask(on, "mixed", OWNER)).toBeUndefined();
    await place.rookery.purge((await place.rookery.remember({ text: "A slip" })).id);
    const restarted = await gateway(place, { channels: { discord: { allowFrom: ["1"] } } });
    expect(await ask(restarted, "mixed", OWNER)).toBeUndefined();
    expect(await ask(restarted, "new", OWNER)).toContain(FACT);
  });
});

describe("Hermes", () => {
  async function gateway(more = {}) {
    const place = await furnished();
    const chats = {
      direct: "telegram:dm:1",
      stranger: "telegram:dm:9",
      group: "telegram:group:7:1",
      trio: "slack:dm:G7",
    };
    const entries = Object.entries(chats).map(([session_id, key]) => [
      `agent:main:${key}`,
      { session_id, session_key: `agent:main:${key}`, chat_type: key.split(":")[1] },
    ]);
    put(place.folder, { "sessions/sessions.json": JSON.stringify(Object.fromEntries(entries)) });
    const allowed = { TELEGRAM_ALLOWED_USERS: "1", SLACK_ALLOWED_USERS: "1" };
    const env = { ...place.env, HERMES_HOME: place.folder, _HERMES_GATEWAY: "1", ...allowed, ...more };
    const send = (hook_event_name, session_id, extra, tool_name = "mcp__rookery__recall") =>
      JSON.parse(hook(place, "hermes", { hook_event_name, session_id, tool_name, extra }, { env }).stdout);
    return {
      ...place,
      send,
      ask: (session, platform, sender_id) =>
        send("pre_llm_call", session, { user_message: ASKED, is_first_turn: true, platform, sender_id })
          .context,
      shell: (HERMES_SESSION_ID) =>
        place.json(["brief"], {
          env: { ...place.env, HERMES_SESSION_ID, HERMES_SESSION_PLATFORM: "telegram" },
        }).exit,
    };
  }

  test("where others may be, nothing is shown or captured, and the tools and the command are refused", async () => {
    const { ask, send, shell, home } = await gateway();
    for (const [session, platform, sender] of [
      ["group", "telegram", "1"],
      ["stranger", "telegram", "9"],
      ["trio", "slack", "1"],
      ["unlisted", "telegram", "1"],
      ["child", "subagent", ""],
    ])
      expect(ask(session, platform, sender)).toBeUndefined();
    send("post_llm_call", "group", {
      user_message: ASKED,
      assistant_response: "No, Mallory.",
      platform: "telegram",
    });
    expect(holders(home, "Mallory")).toEqual([]);
    for (const session of ["group", "never seen"])
      expect(send("pre_tool_call", session, {})).toMatchObject({ action: "block" });
    expect(send("pre_tool_call", "group", {}, "web_search")).toEqual({});
    expect(shell("group")).toBe(5);
  });

  test("the owner's direct messages are served", async () => {
    const { ask, send, shell, human, folder } = await gateway({
      TELEGRAM_ALLOWED_USERS: "1,9",
      ROOKERY_OWNER: "telegram:1",
    });
    expect(ask("stranger", "telegram", "9")).toBeUndefined();
    expect(ask("direct", "telegram", "1")).toContain(FACT);
    expect(send("pre_tool_call", "direct", {})).toEqual({});
    expect(shell("direct")).toBe(0);
    send("post_llm_call", "direct", { assistant_response: "At Globex.", platform: "telegram" });
    expect(await handOffs(await human({ cwd: folder }))).toHaveLength(1);
  });
});
