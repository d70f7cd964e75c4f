import { json, MARKDOWN_SUBAGENTS, SECONDS, sharedSkills, user } from "../setup/common.js";
import { type Description, SERVER_NAME, type ServerCommand } from "../setup/parts.js";

export function describe(server: ServerCommand): Description {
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
    subagents: MARKDOWN_SUBAGENTS,
    steps: ["Approve the server in Cursor's MCP settings, or run `agent mcp enable rookery`."],
  };
}
