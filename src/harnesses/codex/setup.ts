import { join } from "node:path";
import { fromEnv, json, SECONDS, skillsOf, switchedOff, user } from "../setup/common.js";
import { TOML } from "../setup/formats/toml.js";
import { toToml } from "../setup/libraries.js";
import { type Description, SERVER_NAME, type ServerCommand } from "../setup/parts.js";

export function describe(server: ServerCommand): Description {
  const home = fromEnv("CODEX_HOME") ?? user(".codex");
  const file = { path: join(home, "config.toml"), format: TOML };
  const at = ["mcp_servers", SERVER_NAME];
  return {
    title: "Codex",
    home,
    // Codex hides the environment from a server, and with it both ways to a team's credential.
    server: { file, at, entry: { ...server, env_vars: ["ROOKERY_TOKEN", "DBUS_SESSION_BUS_ADDRESS"] } },
    hooks: {
      file: json(home, "hooks.json"),
      shape: "grouped",
      timeout: SECONDS,
      timeouts: { SessionEnd: 3 },
    },
    skills: skillsOf(home, ".codex"),
    subagents: {
      extension: "toml",
      write: ({ name, description, prompt }) =>
        `${toToml({ name, description, developer_instructions: prompt })}\n`,
    },
    steps: [
      "Open /hooks in Codex and trust Rookery's hooks. Until then Codex skips them.",
      'To let `codex exec` save memories, add default_tools_approval_mode = "approve" to [mcp_servers.rookery].',
      "To let its shell use `rookery`, start Codex with --add-dir and Rookery's home.",
    ],
    cautions: [{ file, at: ["features", "hooks"], when: false, say: "no hook runs" }, switchedOff(file, at)],
  };
}
