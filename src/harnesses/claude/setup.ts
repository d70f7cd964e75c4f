import { join } from "node:path";
import { fromEnv, json, MARKDOWN_SUBAGENTS, SECONDS, user } from "../setup/common.js";
import { type Description, SERVER_NAME, type ServerCommand } from "../setup/parts.js";

export function describe(server: ServerCommand): Description {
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
    subagents: MARKDOWN_SUBAGENTS,
    cautions: [
      { file, at: ["disableAllHooks"], when: true, say: "no hook runs" },
      {
        file,
        at: ["enabledPlugins", "rookery@rookery"],
        when: true,
        say: "Rookery is there twice. Run `claude plugin uninstall rookery@rookery`",
        stillRuns: true,
      },
    ],
  };
}
