import { type CommandGroup, over } from "../../engine/command.js";
import { idOf, showEach } from "../../engine/text.js";
import { showIds, showLinks } from "./links/text.js";
import { showAdvice, showMemory, showMemoryOutcome, showRemembered } from "./text.js";

export const COMMANDS: CommandGroup = {
  name: "memory",
  summary: "Save, find and link memories",
  commands: {
    remember: over("remember", {
      positionals: ["text"],
      show: showRemembered,
      examples: [
        'remember "Staging listens on 6432" --key staging-port --tag infra,db',
        'remember "Use pnpm, not npm" --kind decision --rationale "the lockfile is pnpm\'s" --pin',
        'remember "The user prefers short answers" --global --confidence low --verify "ask them"',
      ],
    }),
    check: over("check", {
      positionals: ["text"],
      show: showAdvice,
      examples: ['check "Staging listens on 5433"'],
    }),
    revert: over("revert", {
      positionals: ["id"],
      show: showMemoryOutcome,
      examples: ["revert 7Q2M9XKD4T --expect-version 3", "revert 7Q2M9XKD4T --version 1 --expect-version 3"],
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
    "note create": over("note.create", {
      show: showMemoryOutcome,
      examples: ['note create --title "Review habits" --body "Check the migrations first."'],
    }),
    "note list": over("note.list", { show: showEach(showMemory), examples: ["note list"] }),
    "note revise": over("note.revise", {
      positionals: ["id"],
      show: showMemoryOutcome,
      examples: ['note revise 7Q2M9XKD4T --body "Check the tests first." --expect-version 1'],
    }),
    "note archive": over("note.archive", {
      positionals: ["id"],
      show: ({ id, version }, paint) =>
        `The note ${idOf(id, paint)} is archived, at version ${version}. \`unforget\` brings it back.`,
      examples: ["note archive 7Q2M9XKD4T"],
    }),
  },
};
