import { join } from "node:path";
import { fromEnv, json, MARKDOWN_SUBAGENTS, SECONDS, skillsOf, user } from "../setup/common.js";
import { TOML } from "../setup/formats/toml.js";
import { type Description, SERVER_NAME, type ServerCommand } from "../setup/parts.js";

export function describe(server: ServerCommand): Description {
  const home = fromEnv("GROK_HOME") ?? user(".grok");
  const file = { path: join(home, "config.toml"), format: TOML };
  return {
    title: "Grok Build",
    home,
    server: { file, at: ["mcp_servers", SERVER_NAME], entry: server },
    hooks: { file: json(home, "hooks", "rookery.json"), shape: "grouped", timeout: SECONDS },
    skills: skillsOf(home, ".grok"),
    subagents: MARKDOWN_SUBAGENTS,
    // No hook of Grok's can give the model context, so a rule tells it to ask.
    rules: join(home, "rules", "rookery.md"),
  };
}
