import { type CommandGroup, over } from "../../engine/command.js";
import { showOutcome } from "../records/index.js";
import { showMerged, showScan, showThresholds } from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "upkeep",
  summary: "Find and settle what is stale, doubled or in conflict",
  commands: {
    scan: over("scan", {
      show: showScan,
      examples: ["scan", "scan --only conflict,duplicate --all-projects"],
    }),
    review: {
      examples: ["review", "review --only unused"],
      load: async () => (await import("./review-command.js")).reviewCommand,
    },
    "proposal accept": over("proposal.accept", {
      positionals: ["id", "proposal"],
      show: showOutcome,
      examples: ["proposal accept 7Q2M9XKD4T 3HB8WN5RPZ"],
    }),
    "proposal reject": over("proposal.reject", {
      positionals: ["id", "proposal"],
      show: showOutcome,
      examples: ["proposal reject 7Q2M9XKD4T"],
    }),
    thresholds: over("thresholds", {
      show: showThresholds,
      examples: ["thresholds", "thresholds --unused-days 180"],
    }),
    reconfirm: over("reconfirm", {
      positionals: ["id"],
      show: showOutcome,
      examples: ['reconfirm 7Q2M9XKD4T --evidence "seen in deploy.yml" --confidence up --clear-verify'],
    }),
    merge: over("merge", {
      positionals: ["ids"],
      show: showMerged,
      examples: ['merge 7Q2M9XKD4T 3HB8WN5RPZ --text "Staging listens on 6432, behind PgBouncer"'],
    }),
  },
};
