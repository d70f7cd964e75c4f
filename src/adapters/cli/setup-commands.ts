import type { Command } from "../../engine/command.js";

export const SETUP_COMMANDS: Readonly<Record<string, Command>> = {
  setup: {
    positionals: ["value"],
    examples: ["setup", "setup claude codex --yes", "setup --status", "setup gemini --remove --yes"],
    load: async () => (await import("./setup.js")).setupCommand,
  },
  doctor: {
    examples: ["doctor"],
    load: async () => (await import("./doctor.js")).doctorCommand(),
  },
};
