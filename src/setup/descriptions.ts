import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Harness } from "../hooks/harnesses.js";
import { absolutePath } from "../local/paths.js";
import { commandFor } from "./commands.js";
import { mentionsRookery } from "./files.js";
import { JSON5, JSONC } from "./formats/json.js";
import { TOML } from "./formats/toml.js";
import { YAML } from "./formats/yaml.js";
import type { Installation } from "./installation.js";
import { type Description, SERVER_NAME, type SettingsFile } from "./parts.js";
import { type Settings, valueAt } from "./settings.js";

type Describe = (server: { command: string; args: string[] }) => Description;

/** A hook gives up after 2 s by itself. The rest is for starting Node on a busy machine. */
const SECONDS = 10;
const MILLISECONDS = SECONDS * 1000;

const user = (...names: string[]): string => join(homedir(), ...names);
const sharedSkills = (): string => user(".agents", "skills");
const json = (...names: string[]): SettingsFile => ({ path: join(...names), format: JSONC });

function fromEnv(name: string): string | undefined {
  const value = process.env[name];
  return value?.trim() ? absolutePath(value, name) : undefined;
}

const DESCRIPTIONS: Readonly<Record<Harness, Describe>> = {
  claude(server) {
    const moved = fromEnv("CLAUDE_CONFIG_DIR");
    const home = moved ?? user(".claude");
    const file = json(home, "settings.json");
    return {
      title: "Claude Code",
      home,
      server: {
        file: json(moved ?? user(), ".claude.json"),
        at: ["mcpServers", SERVER_NAME],
        entry: { type: "stdio", ...server, alwaysLoad: true },
      },
      // A line and not `args`: Cursor and Grok run these hooks too, and are not known to pass `args` on.
      hooks: { file, shape: "grouped", timeout: SECONDS },
      skills: join(home, "skills"),
      cautions: [
        { file, at: ["disableAllHooks"], when: true, say: "no hook runs" },
        {
          file,
          at: ["enabledPlugins", "rookery@rookery"],
          when: true,
          say: "Rookery is there twice. Run `claude plugin uninstall rookery@rookery`",
        },
      ],
    };
  },
  codex(server) {
    const home = fromEnv("CODEX_HOME") ?? user(".codex");
    const file = { path: join(home, "config.toml"), format: TOML };
    return {
      title: "Codex",
      home,
      server: { file, at: ["mcp_servers", SERVER_NAME], entry: server },
      hooks: {
        file: json(home, "hooks.json"),
        shape: "grouped",
        timeout: SECONDS,
        timeouts: { SessionEnd: 3 },
      },
      skills: sharedSkills(),
      steps: [
        "Open /hooks in Codex and trust Rookery's hooks. Until then Codex skips them.",
        'To let `codex exec` save memories, add default_tools_approval_mode = "approve" to [mcp_servers.rookery].',
      ],
      cautions: [{ file, at: ["features", "hooks"], when: false, say: "no hook runs" }],
    };
  },
  gemini(server) {
    const home = join(fromEnv("GEMINI_CLI_HOME") ?? user(), ".gemini");
    const file = json(home, "settings.json");
    return {
      title: "Gemini CLI",
      home,
      server: { file, at: ["mcpServers", SERVER_NAME], entry: server },
      hooks: { file, shape: "grouped", timeout: MILLISECONDS },
      skills: join(home, "..", ".agents", "skills"),
      steps: [
        "Trust your project's folder when Gemini asks. Elsewhere it starts no MCP server.",
        'To let `gemini -p` save memories, add "trust": true to mcpServers.rookery.',
      ],
      cautions: [{ file, at: ["hooksConfig", "enabled"], when: false, say: "no hook runs" }],
    };
  },
  opencode({ command, args }) {
    const home = join(fromEnv("XDG_CONFIG_HOME") ?? user(".config"), "opencode");
    // OpenCode merges both, so the entry stays in the one that has it.
    const present = ["opencode.jsonc", "opencode.json"].map((name) => join(home, name)).filter(existsSync);
    return {
      title: "OpenCode",
      home,
      server: {
        file: json(present.find(mentionsRookery) ?? present[0] ?? join(home, "opencode.json")),
        at: ["mcp", SERVER_NAME],
        entry: { type: "local", command: [command, ...args], enabled: true },
      },
      plugin: { from: "plugins/opencode.js", to: join(home, "plugins", "rookery.js") },
      skills: sharedSkills(),
    };
  },
  cursor(server) {
    const home = user(".cursor");
    return {
      title: "Cursor",
      home,
      server: {
        file: json(home, "mcp.json"),
        at: ["mcpServers", SERVER_NAME],
        // Cursor starts a user's servers outside the workspace.
        entry: { type: "stdio", ...server, env: { ROOKERY_WORKSPACE: "${workspaceFolder}" } },
      },
      hooks: { file: json(home, "hooks.json"), shape: "flat", timeout: SECONDS, base: { version: 1 } },
      skills: sharedSkills(),
      steps: ["Approve the server in Cursor's MCP settings, or run `agent mcp enable rookery`."],
    };
  },
  openclaw(server) {
    const home = fromEnv("OPENCLAW_STATE_DIR") ?? join(fromEnv("OPENCLAW_HOME") ?? user(), ".openclaw");
    const path = fromEnv("OPENCLAW_CONFIG_PATH") ?? join(home, "openclaw.json");
    return {
      title: "OpenClaw",
      home,
      server: { file: { path, format: JSON5 }, at: ["mcp", "servers", SERVER_NAME], entry: server },
      plugin: { from: "plugins/openclaw", to: join(home, "extensions", "rookery") },
      skills: home === user(".openclaw") ? sharedSkills() : join(home, "skills"),
      steps: [
        "Run `openclaw plugins enable rookery`. If you keep a plugins.allow list, add rookery to it.",
        "Let it see prompts and answers: `openclaw config set plugins.entries.rookery.hooks.allowConversationAccess true`.",
        "Run `openclaw gateway restart`.",
      ],
    };
  },
  hermes(server) {
    const home = fromEnv("HERMES_HOME") ?? user(".hermes");
    const file = { path: join(home, "config.yaml"), format: YAML };
    return {
      title: "Hermes",
      home,
      server: { file, at: ["mcp_servers", SERVER_NAME], entry: server },
      hooks: { file, shape: "flat", timeout: SECONDS },
      skills: join(home, "skills"),
      steps: [
        "Start `hermes` in a terminal and approve each hook. Without a terminal it skips unapproved ones.",
      ],
    };
  },
  grok(server) {
    const home = fromEnv("GROK_HOME") ?? user(".grok");
    const file = { path: join(home, "config.toml"), format: TOML };
    return {
      title: "Grok Build",
      home,
      server: { file, at: ["mcp_servers", SERVER_NAME], entry: server },
      hooks: { file: json(home, "hooks", "rookery.json"), shape: "grouped", timeout: SECONDS },
      skills: sharedSkills(),
      // No hook of Grok's can give the model context, so a rule tells it to ask.
      rules: join(home, "rules", "rookery.md"),
    };
  },
  letta(server) {
    const home = user(".letta");
    const file = json(home, "settings.json");
    return {
      title: "Letta Code",
      home,
      server: { file, at: inEachLettaAgent, entry: { name: SERVER_NAME, transport: "stdio", ...server } },
      hooks: { file, shape: "grouped", timeout: MILLISECONDS },
      skills: join(home, "skills"),
      steps: ["Letta keeps MCP servers by agent. Run `rookery setup letta` again after you create an agent."],
    };
  },
};

function inEachLettaAgent(settings: Settings): (string | number)[][] {
  return settings.list(["agents"]).map((_agent, index) => {
    const path = ["agents", index, "mcpServers"];
    const servers = settings.list(path);
    const found = servers.findIndex((server) => valueAt(server, ["name"]) === SERVER_NAME);
    return [...path, found === -1 ? servers.length : found];
  });
}

export function describe(harness: Harness, installation: Installation): Description {
  const [command, ...args] = commandFor("server", harness, installation);
  return DESCRIPTIONS[harness]({ command: command!, args });
}
