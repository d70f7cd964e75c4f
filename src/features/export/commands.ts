import type { CommandGroup } from "../../engine/command.js";

export const COMMANDS: CommandGroup = {
  name: "home",
  commands: {
    export: {
      positionals: ["folder"],
      examples: [
        "export > rookery.jsonl",
        "export --format json > rookery.json",
        "export --format markdown ~/Obsidian/Rookery",
        "export --format csv > rookery.csv",
        "export --public > public.jsonl",
      ],
      load: async () => (await import("./export-command.js")).exportCommand,
    },
  },
};
