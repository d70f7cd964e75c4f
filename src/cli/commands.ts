import { oneLine, plural } from "../core/text.js";
import { showAgent, showAgents, showProfile, showRestored } from "../views/home.js";
import {
  showAdvice,
  showChanges,
  showHistory,
  showHits,
  showList,
  showOutcome,
  showPurged,
  showRecord,
  showRemembered,
} from "../views/memories.js";
import { type Command, over } from "./command.js";
import { PROJECT_COMMANDS } from "./project-commands.js";
import { SETUP_COMMANDS } from "./setup-commands.js";

/** Every command, in the order that help lists them. */
export const COMMANDS: Readonly<Record<string, Command>> = {
  remember: over("remember", {
    positionals: ["text"],
    show: showRemembered,
    examples: [
      'remember "Staging listens on 6432" --key staging-port --tag infra,db',
      'remember "Use pnpm, not npm" --kind decision --rationale "the lockfile is pnpm\'s" --pin',
      'remember "The user prefers short answers" --global --confidence low --verify "ask them"',
    ],
  }),
  recall: over("recall", {
    positionals: ["query"],
    show: showHits,
    examples: [
      'recall "which port did we pick for staging?"',
      'recall "staging port" --as-of 2026-03-01 --all-projects',
      "recall -- --force-with-lease",
    ],
  }),
  brief: over("brief", {
    positionals: ["query"],
    show: (brief) => brief.text,
    examples: ["brief", 'brief "fix the flaky login test" --budget 600'],
  }),
  check: over("check", {
    positionals: ["text"],
    show: showAdvice,
    examples: ['check "Staging listens on 5433"'],
  }),
  get: over("get", {
    positionals: ["id"],
    show: showRecord,
    examples: ["get 7Q2M9XKD4T", "get 7Q2M9XKD4T --version 1"],
  }),
  history: over("history", { positionals: ["id"], show: showHistory, examples: ["history 7Q2M9XKD4T"] }),
  revise: over("revise", {
    positionals: ["id"],
    show: showOutcome,
    examples: [
      'revise 7Q2M9XKD4T --text "Staging listens on 6433" --expect-version 1',
      "revise 7Q2M9XKD4T --visibility private --global --clear due --expect-version 2",
    ],
  }),
  forget: over("forget", {
    positionals: ["id"],
    show: showOutcome,
    examples: ['forget 7Q2M9XKD4T --reason "staging is gone"'],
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
    examples: ["list --kind decision --limit 20", "list --status forgotten"],
  }),
  changes: over("changes", { show: showChanges, examples: ["changes", "changes --after Y2hhbmdlczow"] }),
  "agent create": over("agent.create", {
    positionals: ["id"],
    show: ({ id }) => `Created agent ${id}. Act as it with --as ${id}.`,
    examples: ['agent create reviewer --description "Reviews pull requests"'],
  }),
  "agent list": over("agent.list", { show: showAgents, examples: ["agent list"] }),
  "agent show": over("agent.show", {
    positionals: ["id"],
    show: (agent, paint) =>
      `${showAgent(agent, paint)}\n${plural(agent.memories, "current memory", "current memories")}`,
    examples: ["agent show reviewer"],
  }),
  "profile show": over("profile.show", { show: showProfile, examples: ["profile show"] }),
  "profile set": over("profile.set", {
    positionals: ["key", "value"],
    show: ({ key }) => `Set ${oneLine(key)}.`,
    examples: ['profile set role "platform engineer"', 'profile set focus "billing, search"'],
  }),
  "profile unset": over("profile.unset", {
    positionals: ["key"],
    show: ({ key }) => `Removed ${oneLine(key)}.`,
    examples: ["profile unset focus"],
  }),
  ...PROJECT_COMMANDS,
  mcp: { examples: ["mcp --as claude"], load: async () => (await import("./serve-mcp.js")).serveMcpCommand },
  init: over("init", {
    show: ({ home }) => `The home at ${home} is ready.`,
    examples: ["init --home ~/work-memory"],
  }),
  ...SETUP_COMMANDS,
  rebuild: over("rebuild", {
    show: ({ events }) =>
      `Rebuilt the indexes${events === undefined ? "" : ` from ${plural(events, "event")}`}.`,
    examples: ["rebuild"],
  }),
  export: {
    examples: ["export > rookery.jsonl", "export --format json > rookery.json"],
    load: async () => (await import("./export.js")).exportCommand(),
  },
  backup: over("backup", {
    positionals: ["path"],
    show: ({ path }) => `Backed up to ${path}`,
    examples: ["backup", "backup rookery-copy.db"],
  }),
  restore: over("restore", {
    positionals: ["path"],
    show: showRestored,
    examples: ["restore rookery-copy.db", "restore rookery.jsonl --home ~/fresh-home"],
  }),
  completions: {
    positionals: ["shell"],
    examples: ["completions bash >> ~/.bashrc", "completions fish > ~/.config/fish/completions/rookery.fish"],
    load: async () => (await import("./completions.js")).completionsCommand,
  },
};
