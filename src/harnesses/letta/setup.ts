import { join } from "node:path";
import { json, MARKDOWN_SUBAGENTS, MILLISECONDS, user } from "../setup/common.js";
import { type Description, SERVER_NAME, type ServerCommand } from "../setup/parts.js";
import { type Settings, valueAt } from "../setup/settings.js";

export function describe(server: ServerCommand): Description {
  const home = user(".letta");
  const file = json(home, "settings.json");
  return {
    title: "Letta Code",
    home,
    server: { file, at: inEachLettaAgent, entry: { name: SERVER_NAME, transport: "stdio", ...server } },
    hooks: { file, shape: "grouped", timeout: MILLISECONDS },
    skills: join(home, "skills"),
    subagents: MARKDOWN_SUBAGENTS,
    steps: ["Letta keeps MCP servers by agent. Run `rookery setup letta` again after you create an agent."],
  };
}

function inEachLettaAgent(settings: Settings): (string | number)[][] {
  return settings.list(["agents"]).map((_agent, index) => {
    const path = ["agents", index, "mcpServers"];
    const servers = settings.list(path);
    const found = servers.findIndex((server) => valueAt(server, ["name"]) === SERVER_NAME);
    return [...path, found === -1 ? servers.length : found];
  });
}
