import type { OperationName, ResultOf } from "../../app.js";
import { type Command, type CommandGroup, over } from "../../engine/command.js";
import { showEach } from "../../engine/text.js";
import type { WorkOutcome } from "./change.js";
import { showDecided } from "./councils/text.js";
import { showMemoRead, showThread } from "./memos/text.js";
import { showReleased, showReservations } from "./reservations/text.js";
import type { WorkSummary } from "./summary.js";
import { showInbox, showWork, showWorkOutcome } from "./text.js";
import { showColumn, showCompacted, showReady } from "./todos/text.js";

type WorkWrite = {
  [Name in OperationName]: ResultOf<Name> extends WorkOutcome ? Name : never;
}[OperationName];

function write(name: WorkWrite, positionals: readonly string[], ...examples: string[]): Command {
  return over(name, { positionals, show: showWorkOutcome, examples });
}

function listOf(type: string, plural: string, ...examples: string[]): Command {
  const preset = { type, kind: null, pin: null, ...(type === "todo" ? {} : { due: null }) };
  return over("list", {
    summary: `List ${plural} in short, the latest first`,
    preset,
    show: showEach((work, paint) => showWork(work as WorkSummary, paint)),
    examples,
  });
}

export const COMMANDS: CommandGroup = {
  name: "work",
  summary: "Todos, memos, kudos, reservations and councils",
  commands: {
    compact: over("compact", {
      positionals: ["ids"],
      show: showCompacted,
      examples: [
        "compact 7Q2M9XKD4T 3HB8WN5RPZ --reason finished",
        "compact 7Q2M9XKD4T --drop --reason duplicate",
      ],
    }),
    resurface: over("resurface", {
      positionals: ["id"],
      show: showWorkOutcome,
      examples: ["resurface 7Q2M9XKD4T"],
    }),
    "council add": over("council.add", {
      positionals: ["id", "text"],
      show: showWorkOutcome,
      examples: [
        'council add 7Q2M9XKD4T "Buy it: winter needs a spare" --kind position --persona ferry-planner',
        'council add 7Q2M9XKD4T "Lease one" --kind option --trade-offs "No loan, but dearer after four years"',
      ],
    }),
    "council decide": over("council.decide", {
      positionals: ["id", "choice"],
      show: showDecided,
      examples: ['council decide 7Q2M9XKD4T 2 --reason "We cannot carry a loan"'],
    }),
    inbox: over("inbox", { show: showInbox, examples: ["inbox", "inbox --as reviewer", "inbox --wait 60"] }),
    "todo add": write(
      "todo.add",
      ["title"],
      'todo add "Write the changelog" --due friday',
      'todo add "Review the migration" --to reviewer --priority high',
      'todo add "Drop the old column" --pool --blocked-by 7Q2M9XKD4T',
    ),
    "todo list": listOf("todo", "todos", "todo list --to me", "todo list --status done --all-projects"),
    "todo ready": over("todo.ready", { show: showReady, examples: ["todo ready"] }),
    "todo board": over("todo.board", {
      positionals: ["column"],
      show: showColumn,
      examples: ["todo board open", "todo board claimed --all-projects"],
    }),
    "todo accept": write("todo.accept", ["id"], "todo accept 7Q2M9XKD4T"),
    "todo reject": write("todo.reject", ["id"], 'todo reject 7Q2M9XKD4T --reason "I cannot reach staging"'),
    "todo claim": write(
      "todo.claim",
      ["id"],
      "todo claim",
      "todo claim --wait 60",
      "todo claim 7Q2M9XKD4T --lease 2h",
    ),
    "todo renew": write("todo.renew", ["id"], "todo renew 7Q2M9XKD4T --lease 3h"),
    "todo release": write("todo.release", ["id"], "todo release 7Q2M9XKD4T"),
    "todo done": write("todo.done", ["id"], 'todo done 7Q2M9XKD4T --outcome "Merged as 4f2a91c"'),
    "todo update": write(
      "todo.update",
      ["id"],
      'todo update 7Q2M9XKD4T --due "in 3 days" --expect-version 2',
    ),
    "todo assign": write(
      "todo.assign",
      ["id"],
      "todo assign 7Q2M9XKD4T --to codex",
      "todo assign 7Q2M9XKD4T --pool",
    ),
    "todo cancel": write("todo.cancel", ["id"], 'todo cancel 7Q2M9XKD4T --reason "no longer needed"'),
    "todo reopen": write("todo.reopen", ["id"], "todo reopen 7Q2M9XKD4T"),
    handoff: write(
      "handoff",
      ["to"],
      'handoff codex --title "Finish the importer" --summary "CSV works. JSON is untested." --memory 7Q2M9XKD4T',
    ),
    "memo send": write(
      "memo.send",
      ["to"],
      'memo send codex --subject "Schema changed" --body "orders.total is now in cents."',
      'memo send me --subject "Check the canary" --body "Error rate under 1%?" --not-before "in 2 hours"',
    ),
    "memo list": listOf("memo", "memos", "memo list --to me", "memo list --status archived"),
    "memo read": over("memo.read", {
      positionals: ["id"],
      show: showMemoRead,
      examples: ["memo read 7Q2M9XKD4T"],
    }),
    "memo reply": write("memo.reply", ["id"], 'memo reply 7Q2M9XKD4T --body "Thanks, I will rebase."'),
    "memo thread": over("memo.thread", {
      positionals: ["id"],
      show: showThread,
      examples: ["memo thread 7Q2M9XKD4T"],
    }),
    "memo archive": write("memo.archive", ["id"], "memo archive 7Q2M9XKD4T"),
    "kudos give": write(
      "kudos.give",
      ["to"],
      'kudos give reviewer --title "Caught the race" --reason "It would have lost orders" --evidence 4f2a91c',
    ),
    "kudos list": listOf("kudos", "kudos", "kudos list --to reviewer"),
    "kudos acknowledge": write("kudos.acknowledge", ["id"], "kudos acknowledge 7Q2M9XKD4T"),
    "kudos revoke": write("kudos.revoke", ["id"], 'kudos revoke 7Q2M9XKD4T --reason "wrong agent"'),
    reserve: write(
      "reserve",
      ["paths"],
      'reserve "src/db/**" docs/schema.md --reason "moving to cents" --for 2h',
    ),
    release: over("release", {
      positionals: ["paths"],
      show: showReleased,
      examples: ["release", "release docs/schema.md", "release --id 7Q2M9XKD4T"],
    }),
    reservations: over("reservations", {
      positionals: ["paths"],
      show: showReservations,
      examples: ["reservations", "reservations src/db/pool.ts --others"],
    }),
  },
};
