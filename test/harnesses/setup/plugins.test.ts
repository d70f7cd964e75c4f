import { spawnSync } from "node:child_process";
import {
  chmodSync,
  cpSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { harnessNamed } from "../../../src/harnesses/list.js";
import { scratch } from "../../support/scratch.js";

const parsed = (path) => JSON.parse(readFileSync(path, "utf8"));

describe("the Claude Code plugin", () => {
  test("has the events that setup registers, the package's version and its skill", () => {
    const { hooks } = parsed("plugins/claude/hooks/hooks.json");
    expect(Object.keys(hooks)).toEqual(Object.keys(harnessNamed("claude").events));
    const folder = parsed(".claude-plugin/marketplace.json").plugins[0].source;
    expect(parsed(join(folder, ".claude-plugin/plugin.json")).version).toBe(parsed("package.json").version);
    expect(realpathSync(join(folder, "skills"))).toBe(realpathSync("skill"));
  });

  /** Runs its launcher from a copy, as from Claude Code's cache. `script` is an install that is not on PATH. */
  function launch(args, { script = "", input = "" }) {
    const user = join(scratch(), "My Tools (old)");
    const [bin, launcher] = [join(user, ".nvm/versions/node/v20/bin"), join(user, "cache/plugin/rookery.sh")];
    cpSync("plugins/claude/rookery.sh", launcher);
    mkdirSync(bin, { recursive: true });
    symlinkSync(process.execPath, join(bin, "node"));
    if (script) writeFileSync(join(bin, "rookery"), `#!/bin/sh\n${script}\n`);
    if (script) chmodSync(join(bin, "rookery"), 0o755);
    return spawnSync("sh", [launcher, ...args], {
      env: { HOME: user, PATH: "/usr/bin:/bin" },
      input,
      encoding: "utf8",
    });
  }
  // The launcher looks in these folders too, and would find a real install.
  const installed =
    spawnSync("sh", ["-c", "PATH=/usr/bin:/bin:/usr/local/bin:/opt/homebrew/bin; command -v rookery"])
      .status === 0;

  test.skipIf(installed)("finds the command, passes everything on, and never fails a turn", () => {
    const run = launch(["hook", "--harness", "claude"], { script: 'echo "$@"; cat; exit 2', input: "{}" });
    expect(run).toMatchObject({ status: 0, stdout: "hook --harness claude\n{}" });
  });

  test.skipIf(installed)("without the command, says so at the start and is then quiet", () => {
    const hook = (event) => launch(["hook"], { input: JSON.stringify({ hook_event_name: event }) });
    expect(JSON.parse(hook("SessionStart").stdout).systemMessage).toMatch(/^Rookery is off/);
    const [install] = /^npm ci .*/m.exec(readFileSync("README.md", "utf8"));
    expect(JSON.parse(hook("SessionStart").stdout).systemMessage).toContain(install);
    expect(hook("UserPromptSubmit")).toMatchObject({ status: 0, stdout: "" });
    expect(launch(["mcp"], {})).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("Rookery is off"),
    });
  });
});

describe("the OpenClaw plugin", () => {
  /** Its handlers, with `code` standing in for the hook. */
  async function handlersWith(code) {
    const folder = scratch();
    const [log, file] = [join(folder, "log"), join(folder, "plugin.mjs")];
    const hook = `fs.appendFileSync(${JSON.stringify(log)}, fs.readFileSync(0, "utf8") + "\\n"); ${code}`;
    const command = `const COMMAND = ${JSON.stringify([process.execPath, "-e", hook])};`;
    writeFileSync(
      file,
      readFileSync(resolve("plugins/openclaw/index.js"), "utf8").replace(
        /^const COMMAND = .*$/m,
        () => command,
      ),
    );
    const handlers: Record<string, (event, context?) => Promise<unknown>> = {};
    (await import(pathToFileURL(file).href)).default.register({
      on: (name, handler) => (handlers[name] = handler),
    });
    const sent = () =>
      readFileSync(log, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    return { handlers, sent };
  }

  test("passes each event to the hook, and its answer back", async () => {
    const { handlers, sent } = await handlersWith(
      'console.log(JSON.stringify({ context: "Known", continue: "Save" }))',
    );
    expect(Object.keys(handlers)).toEqual(
      expect.arrayContaining(Object.keys(harnessNamed("openclaw").events)),
    );
    const context = { sessionId: "s", workspaceDir: "/shop" };
    expect(await handlers.before_prompt_build({ prompt: "Which port?" }, context)).toEqual({
      prependContext: "Known",
    });
    expect(await handlers.before_agent_finalize({ lastAssistantMessage: "6432" }, context)).toMatchObject({
      action: "revise",
      retry: { instruction: "Save", maxAttempts: 1 },
    });
    expect(await handlers.session_end({ sessionId: "s" })).toBeUndefined();
    const common = { session_id: "s", cwd: "/shop" };
    expect(sent()).toEqual([
      { hook_event_name: "before_prompt_build", ...common, prompt: "Which port?" },
      {
        hook_event_name: "before_agent_finalize",
        ...common,
        last_assistant_message: "6432",
        stop_hook_active: false,
      },
      { hook_event_name: "session_end", ...common },
    ]);
  });

  test.each(["process.exit(1)", 'console.log("junk")', 'console.log("null")', "setInterval(() => {}, 1000)"])(
    "goes on when the hook does %s",
    async (code) => {
      const { handlers } = await handlersWith(code);
      expect(await handlers.before_prompt_build({ prompt: "Hello" }, { sessionId: "s" })).toBeUndefined();
    },
  );
});
