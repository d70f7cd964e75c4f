import { type CommandGroup, over } from "../../engine/command.js";
import { showHookStatus, showProjects } from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "projects",
  summary: "Projects, their pages, trust and hooks",
  commands: {
    "project list": over("project.list", { show: showProjects, examples: ["project list"] }),
    "hooks on": over("hooks.on", {
      positionals: ["moments"],
      show: showHookStatus,
      examples: ["hooks on", "hooks on stop --project"],
    }),
    "hooks off": over("hooks.off", {
      positionals: ["moments"],
      show: showHookStatus,
      examples: ["hooks off prompt", "hooks off stop,handoff --project"],
    }),
    "hooks status": over("hooks.status", { show: showHookStatus, examples: ["hooks status"] }),
  },
};
