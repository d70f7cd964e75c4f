import { existsSync } from "node:fs";
import { join } from "node:path";
import { fromEnv, json, sharedSkills, switchedOff, user, withFrontMatter } from "../setup/common.js";
import { mentions } from "../setup/files.js";
import { type Description, SERVER_NAME, type ServerCommand } from "../setup/parts.js";

export function describe({ command, args }: ServerCommand): Description {
  const home = join(fromEnv("XDG_CONFIG_HOME") ?? user(".config"), "opencode");
  // OpenCode merges both, so the entry stays in the one that has it.
  const present = ["opencode.jsonc", "opencode.json"].map((name) => join(home, name)).filter(existsSync);
  const file = json(
    present.find((path) => mentions(path, /"rookery"\s*:/)) ?? present[0] ?? join(home, "opencode.json"),
  );
  const at = ["mcp", SERVER_NAME];
  return {
    title: "OpenCode",
    home,
    server: { file, at, entry: { type: "local", command: [command, ...args], enabled: true } },
    plugin: { from: "plugins/opencode.js", to: join(home, "plugins", "rookery.js") },
    skills: sharedSkills(),
    subagents: {
      extension: "md",
      write: ({ description, prompt }) => withFrontMatter({ description, mode: "subagent" }, prompt),
    },
    cautions: [switchedOff(file, at)],
  };
}
