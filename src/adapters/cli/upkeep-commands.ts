import { showOutcome } from "../../features/records/text.js";
import {
  showIds,
  showLinks,
  showMerged,
  showOutcomes,
  showScan,
  showThresholds,
} from "../../features/upkeep/text.js";
import { type Command, over } from "../../engine/command.js";

/** Keeping memory true. */
export const UPKEEP_COMMANDS: Readonly<Record<string, Command>> = {
  scan: over("scan", { show: showScan, examples: ["scan", "scan --only conflict,duplicate --all-projects"] }),
  review: {
    examples: ["review", "review --only unused"],
    load: async () => (await import("../../features/upkeep/review-command.js")).reviewCommand(),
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
  compact: over("compact", {
    positionals: ["ids"],
    show: showOutcomes,
    examples: [
      "compact 7Q2M9XKD4T 3HB8WN5RPZ --reason finished",
      "compact 7Q2M9XKD4T --drop --reason duplicate",
    ],
  }),
  resurface: over("resurface", {
    positionals: ["id"],
    show: showOutcome,
    examples: ["resurface 7Q2M9XKD4T"],
  }),
  link: over("link", {
    positionals: ["ids"],
    show: showIds("Linked"),
    examples: ["link 7Q2M9XKD4T 3HB8WN5RPZ"],
  }),
  unlink: over("unlink", {
    positionals: ["ids"],
    show: showIds("Unlinked"),
    examples: ["unlink 7Q2M9XKD4T 3HB8WN5RPZ"],
  }),
  links: over("links", { positionals: ["id"], show: showLinks, examples: ["links 7Q2M9XKD4T"] }),
  reinforce: over("reinforce", {
    positionals: ["ids"],
    show: showIds("Reinforced"),
    examples: ["reinforce 7Q2M9XKD4T 3HB8WN5RPZ"],
  }),
  render: over("render", {
    positionals: ["agent"],
    show: ({ text }) => text,
    examples: ["render --all-projects > memory.md", "render codex"],
  }),
};
