import { EXIT_UNHEALTHY } from "../../core/errors.js";
import { type CommandGroup, over } from "../../engine/command.js";
import { showSemanticStatus } from "./semantic/text.js";
import { showHits, showNotes } from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "memory",
  commands: {
    recall: over("recall", {
      positionals: ["query"],
      show: showHits,
      examples: [
        'recall "which port did we pick for staging?"',
        'recall "staging port" --as-of 2026-03-01 --all-projects',
        "recall -- --force-with-lease",
      ],
    }),
    "semantic on": over("semantic.on", {
      show: showSemanticStatus,
      examples: [
        "semantic on",
        "semantic on --model multilingual",
        "semantic on --endpoint http://localhost:11434/v1 --model nomic-embed-text",
      ],
    }),
    "semantic off": over("semantic.off", { show: showSemanticStatus, examples: ["semantic off"] }),
    "semantic status": over("semantic.status", {
      show: showSemanticStatus,
      exit: ({ problem }) => (problem === undefined ? undefined : EXIT_UNHEALTHY),
      examples: ["semantic status"],
    }),
    about: over("about", { positionals: ["files"], show: showNotes, examples: ["about src/billing.ts"] }),
  },
};
