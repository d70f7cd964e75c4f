import { plural } from "../../core/text.js";
import { type CommandGroup, over } from "../../engine/command.js";
import { lines } from "../../engine/text.js";
import { showWarnings } from "../../engine/warnings.js";
import { showBackup, showRestored } from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "home",
  summary: "Check, repair, back up, import and export a home",
  commands: {
    init: over("init", {
      show: ({ home }) => `The home at ${home} is ready.`,
      examples: ["init --home ~/work-memory"],
    }),
    repair: {
      examples: ["repair", "repair --yes"],
      load: async () => (await import("./repair-command.js")).repairCommand,
    },
    rebuild: over("rebuild", {
      show: ({ events, ...rest }, paint) =>
        lines(
          `Rebuilt the indexes and views${events === undefined ? "" : ` from ${plural(events, "event")}`}.`,
          ...showWarnings(rest, paint),
        ),
      examples: ["rebuild"],
    }),
    backup: over("backup", {
      positionals: ["path"],
      show: showBackup,
      examples: ["backup", "backup rookery-copy.db"],
    }),
    restore: over("restore", {
      positionals: ["path"],
      show: showRestored,
      examples: ["restore rookery-copy.db", "restore rookery.jsonl --home ~/fresh-home"],
    }),
  },
};
