import { join } from "node:path";
import { fromEnv, json, MARKDOWN_SUBAGENTS, MILLISECONDS, user } from "../setup/common.js";
import { type Description, SERVER_NAME, type ServerCommand } from "../setup/parts.js";

export function describe(server: ServerCommand): Description {
  const home = join(fromEnv("GEMINI_CLI_HOME") ?? user(), ".gemini");
  const file = json(home, "settings.json");
  return {
    title: "Gemini CLI",
    home,
    server: { file, at: ["mcpServers", SERVER_NAME], entry: server },
    hooks: { file, shape: "grouped", timeout: MILLISECONDS },
    skills: join(home, "..", ".agents", "skills"),
    subagents: MARKDOWN_SUBAGENTS,
    steps: [
      "Trust your project's folder when Gemini asks. Elsewhere it starts no MCP server.",
      'To let `gemini -p` save memories, add "trust": true to mcpServers.rookery.',
    ],
    cautions: [{ file, at: ["hooksConfig", "enabled"], when: false, say: "no hook runs" }],
  };
}
