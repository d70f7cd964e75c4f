import { type CommandGroup, over } from "../../engine/command.js";
import {
  showChanges,
  showHistory,
  showList,
  showOutcome,
  showPurged,
  showRecord,
  showTimeline,
} from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "records",
  summary: "Read, list, revise, forget and purge any record",
  commands: {
    get: over("get", {
      positionals: ["id"],
      show: showRecord,
      examples: ["get 7Q2M9XKD4T", "get 7Q2M9XKD4T --version 1"],
    }),
    history: over("history", { positionals: ["id"], show: showHistory, examples: ["history 7Q2M9XKD4T"] }),
    forget: over("forget", {
      positionals: ["ids"],
      preset: { id: null },
      show: showOutcome,
      examples: ['forget 7Q2M9XKD4T --reason "staging is gone"', "forget 7Q2M9XKD4T 3HB8WN5RPZ"],
    }),
    unforget: over("unforget", { positionals: ["id"], show: showOutcome, examples: ["unforget 7Q2M9XKD4T"] }),
    purge: over("purge", {
      positionals: ["id"],
      show: showPurged,
      confirm: "A purge cannot be undone.",
      examples: ["purge 7Q2M9XKD4T --yes"],
    }),
    list: over("list", {
      show: showList,
      examples: [
        "list --kind decision --limit 20",
        "list --status forgotten",
        "list --type todo,memo --to me",
      ],
    }),
    count: over("count", {
      show: ({ total }) => String(total),
      examples: ["count --type memory --all-projects", "count --type todo --status done"],
    }),
    timeline: over("timeline", {
      show: showTimeline,
      examples: ["timeline", "timeline --agent codex --type todo"],
    }),
    changes: over("changes", {
      show: showChanges,
      examples: ["changes", "changes --after Y2hhbmdlczow", "changes --to me --wait 60"],
    }),
    revise: over("revise", {
      positionals: ["id"],
      show: showOutcome,
      examples: [
        'revise 7Q2M9XKD4T --text "Staging listens on 6433" --expect-version 1',
        "revise 7Q2M9XKD4T --visibility private --global --clear due --expect-version 2",
      ],
    }),
    render: over("render", {
      positionals: ["agent"],
      show: ({ text }) => text,
      examples: ["render --all-projects > memory.md", "render codex"],
    }),
  },
};
