import { join } from "node:path";
import { fromEnv, SECONDS, switchedOff, user } from "../setup/common.js";
import { YAML } from "../setup/formats/yaml.js";
import { type Description, SERVER_NAME, type ServerCommand } from "../setup/parts.js";

export function describe(server: ServerCommand): Description {
  const home = fromEnv("HERMES_HOME") ?? user(".hermes");
  const file = { path: join(home, "config.yaml"), format: YAML };
  const at = ["mcp_servers", SERVER_NAME];
  return {
    title: "Hermes",
    home,
    server: { file, at, entry: server },
    hooks: { file, shape: "flat", timeout: SECONDS },
    skills: join(home, "skills"),
    steps: [
      "Start `hermes` in a terminal and approve each hook. Without a terminal it skips unapproved ones.",
    ],
    cautions: [switchedOff(file, at)],
  };
}
