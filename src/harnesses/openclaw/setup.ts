import { join } from "node:path";
import { fromEnv, skillsOf, user } from "../setup/common.js";
import { JSON5 } from "../setup/formats/json.js";
import { type Description, SERVER_NAME, type ServerCommand } from "../setup/parts.js";

export function describe(server: ServerCommand): Description {
  const home = fromEnv("OPENCLAW_STATE_DIR") ?? join(fromEnv("OPENCLAW_HOME") ?? user(), ".openclaw");
  const path = fromEnv("OPENCLAW_CONFIG_PATH") ?? join(home, "openclaw.json");
  return {
    title: "OpenClaw",
    home,
    server: { file: { path, format: JSON5 }, at: ["mcp", "servers", SERVER_NAME], entry: server },
    plugin: { from: "plugins/openclaw", to: join(home, "extensions", "rookery") },
    skills: skillsOf(home, ".openclaw"),
    steps: [
      "Run `openclaw plugins enable rookery`. If you keep a plugins.allow list, add rookery to it.",
      "Let it see prompts and answers: `openclaw config set plugins.entries.rookery.hooks.allowConversationAccess true`.",
      "In a chat app it serves only the direct messages of those in commands.ownerAllowFrom. Check that you are there.",
      "Run `openclaw gateway restart`.",
    ],
    stepsAfterRemoval: ["If you enabled the plugin, run `openclaw config unset plugins.entries.rookery`."],
  };
}
