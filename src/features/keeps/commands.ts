import { oneLine } from "../../core/text.js";
import { type CommandGroup, over } from "../../engine/command.js";
import { showKeepMade, showKeepRewritten, showKeepSet, showKeepStatus, showKeeps } from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "keeps",
  summary: "Save to git, and sync with other machines",
  commands: {
    sync: {
      positionals: ["keep"],
      examples: ["sync", "sync --yes", "sync --keep-back 7Q2M9XKD4T", "sync --as scout"],
      load: async () => (await import("./sync-command.js")).syncCommand,
    },
    "keep init": over("keep.init", {
      positionals: ["folder"],
      show: showKeepMade,
      examples: [
        "keep init --remote git@example.com:me/memory.git",
        "keep init ~/agents/scout --agent scout --remote git@example.com:me/scout.git",
        "keep init --shared --remote git@example.com:team/memory.git",
      ],
    }),
    "keep list": over("keep.list", { show: showKeeps, examples: ["keep list"] }),
    "keep status": over("keep.status", {
      positionals: ["path"],
      show: showKeepStatus,
      examples: ["keep status", "keep status notes/plan.md"],
    }),
    "keep set": over("keep.set", {
      positionals: ["keep"],
      show: showKeepSet,
      examples: [
        "keep set scout --skip-junk --at-end",
        "keep set memory --add-project billing",
        "keep set home --remove-project billing",
      ],
    }),
    "keep rewrite": over("keep.rewrite", {
      positionals: ["keep"],
      show: showKeepRewritten,
      examples: ["keep rewrite home --yes"],
    }),
    "keep archive": over("keep.archive", {
      positionals: ["file"],
      show: ({ file, copy }) => oneLine(`Copied to ${copy}. Now trim ${file}.`),
      examples: ["keep archive MEMORY.md --as scout"],
    }),
    "keep remove": over("keep.remove", {
      positionals: ["keep"],
      show: ({ name, folder }) =>
        oneLine(`The keep ${name} is no longer synced. Its folder stays: ${folder}`),
      examples: ["keep remove scout"],
    }),
  },
};
