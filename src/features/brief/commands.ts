import { type CommandGroup, over } from "../../engine/command.js";

export const COMMANDS: CommandGroup = {
  name: "memory",
  commands: {
    brief: over("brief", {
      positionals: ["query"],
      show: (brief) => brief.text,
      examples: ["brief", 'brief "fix the flaky login test" --budget 600'],
    }),
  },
};
