import { type CommandGroup, over } from "../../engine/command.js";
import { showTrust } from "../pages/text.js";
import { showProjects } from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "projects",
  summary: "Projects, trust in them, and their pages",
  commands: {
    "project trust": over("project.trust", {
      show: showTrust,
      examples: ["project trust", "project trust --revoke"],
    }),
    "project list": over("project.list", { show: showProjects, examples: ["project list"] }),
  },
};
