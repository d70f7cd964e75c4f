import { plural } from "../../core/text.js";
import { lines } from "../../engine/text.js";
import { showBackup, showRestored } from "../../features/home/text.js";
import { showAdvice, showRemembered, showWarnings } from "../../features/memory/text.js";
import {
  showChanges,
  showHistory,
  showHits,
  showList,
  showOutcome,
  showPurged,
  showRecord,
  showTimeline,
} from "../../features/records/text.js";
import { AGENT_COMMANDS } from "./agent-commands.js";
import { type Command, over } from "../../engine/command.js";
import { EXPERT_COMMANDS } from "./expert-commands.js";
import { IMPORT_COMMANDS } from "./import-commands.js";
import { KEEP_COMMANDS } from "./keep-commands.js";
import { LOGIN_COMMANDS } from "./login-commands.js";
import { PROJECT_COMMANDS } from "./project-commands.js";
import { SEMANTIC_COMMANDS } from "./semantic-commands.js";
import { SETUP_COMMANDS } from "./setup-commands.js";
import { TEAM_COMMANDS } from "./team-commands.js";
import { UPKEEP_COMMANDS } from "./upkeep-commands.js";
import { WORK_COMMANDS } from "./work-commands.js";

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
  revert: over("revert", {
    positionals: ["id"],
    show: showOutcome,
    examples: ["revert 7Q2M9XKD4T --expect-version 3", "revert 7Q2M9XKD4T --version 1 --expect-version 3"],
  }),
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
    examples: ["list --kind decision --limit 20", "list --status forgotten", "list --type todo,memo --to me"],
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
  ...SEMANTIC_COMMANDS,
  ...UPKEEP_COMMANDS,
  ...EXPERT_COMMANDS,
  ...WORK_COMMANDS,
  ...AGENT_COMMANDS,
  ...PROJECT_COMMANDS,
  ...IMPORT_COMMANDS,
  ...KEEP_COMMANDS,
  ui: {
    examples: ["ui", "ui --port 8080 --no-open"],
    load: async () => (await import(/* seldom */ "./ui.js")).uiCommand,
  },
  mcp: { examples: ["mcp --as claude"], load: async () => (await import("./serve-mcp.js")).serveMcpCommand },
  ...TEAM_COMMANDS,
  ...LOGIN_COMMANDS,
  init: over("init", {
    show: ({ home }) => `The home at ${home} is ready.`,
    examples: ["init --home ~/work-memory"],
  }),
  ...SETUP_COMMANDS,
  repair: {
    examples: ["repair", "repair --yes"],
    load: async () => (await import("../../features/home/repair-command.js")).repairCommand(),
  },
  rebuild: over("rebuild", {
    show: ({ events, ...rest }, paint) =>
      lines(
        `Rebuilt the indexes and views${events === undefined ? "" : ` from ${plural(events, "event")}`}.`,
        ...showWarnings(rest, paint),
      ),
    examples: ["rebuild"],
  }),
  export: {
    positionals: ["folder"],
    examples: [
      "export > rookery.jsonl",
      "export --format json > rookery.json",
      "export --format markdown ~/Obsidian/Rookery",
      "export --format csv > rookery.csv",
      "export --public > public.jsonl",
    ],
    load: async () => (await import("../../features/export/export-command.js")).exportCommand(),
  },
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
  completions: {
    positionals: ["shell"],
    examples: ["completions bash >> ~/.bashrc", "completions fish > ~/.config/fish/completions/rookery.fish"],
    load: async () => (await import("./completions.js")).completionsCommand,
  },
};
