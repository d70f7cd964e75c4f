import { choice, type Fields, flag, integer, list, phrase, required } from "../operations/fields.js";
import { parseInput } from "../operations/input.js";
import { loadOperation, type OperationName, type ResultOf } from "../operations/table.js";
import { showAgents } from "../views/home.js";
import { type Paint, PLAIN } from "../views/paint.js";
import { showChanges, showList } from "../views/records.js";
import {
  showInbox,
  showMemoRead,
  showReady,
  showReleased,
  showReservations,
  showTally,
  showThread,
  showWorkOutcome,
} from "../views/work.js";
import type { Arguments, Runner, Tool } from "./tool.js";

// Four tools stand for some thirty operations, which keeps all definitions within their budget of tokens.

interface Action {
  readonly command: string;
  call(service: Runner, args: Arguments): Promise<string>;
}

/** `renamed` lets one field of the tool serve operations that call it differently. */
function action<Name extends OperationName>(
  name: Name,
  show: (result: ResultOf<Name>, paint: Paint) => string,
  { preset = {}, renamed = {} }: { preset?: Arguments; renamed?: Record<string, string> } = {},
): Action {
  return {
    command: name.replace(".", " "),
    async call(service, args) {
      const { fields } = await loadOperation(name);
      // Models fill the fields that an action has no use for with blanks.
      const given = Object.entries(args).filter(([field, value]) => field in fields || !isBlank(value));
      const input = Object.fromEntries(given.map(([field, value]) => [renamed[field] ?? field, value]));
      return show(await service.run(name, { ...input, ...preset }), PLAIN);
    },
  };
}

function isBlank(value: unknown): boolean {
  return !value || (Array.isArray(value) && value.length === 0);
}

function choosing(
  tool: Pick<Tool, "name" | "description" | "operation">,
  { field, about, usual }: { field: string; about: string; usual?: string },
  actions: Readonly<Record<string, Action>>,
  fields: Fields,
): Tool {
  const chooser = choice(about, Object.keys(actions));
  const first = { [field]: usual === undefined ? required(chooser) : chooser };
  return {
    ...tool,
    listed: [],
    switches: { ...first, ...fields },
    actions: Object.fromEntries(Object.entries(actions).map(([name, { command }]) => [name, command])),
    call: (service, { [field]: chosen, ...args }) =>
      actions[parseInput(first, { [field]: chosen })[field] ?? usual!]!.call(service, args),
  };
}

const outcome = showWorkOutcome;

export const WORK_TOOLS: readonly Tool[] = [
  choosing(
    {
      name: "inbox",
      description: "What needs you now, or what others are doing. Marks nothing as read.",
      operation: "inbox",
    },
    { field: "show", about: "ready: todos you can start", usual: "inbox" },
    {
      inbox: action("inbox", showInbox),
      ready: action("todo.ready", showReady),
      list: action("list", showList),
      changes: action("changes", showChanges),
      agents: action("agent.list", showAgents),
      tally: action("kudos.tally", showTally),
    },
    {
      type: phrase("For list, changes: todo, memo, kudos or note"),
      after: phrase("For changes: a cursor"),
      wait: integer("For changes: seconds to wait for one"),
    },
  ),
  choosing(
    {
      name: "todo",
      description:
        "Track and delegate work. Another agent must accept what you give it. Claim a todo before you start.",
      operation: "todo.add",
    },
    { field: "action", about: "claim without id takes the next ready one" },
    {
      add: action("todo.add", outcome),
      accept: action("todo.accept", outcome),
      reject: action("todo.reject", outcome),
      claim: action("todo.claim", outcome),
      renew: action("todo.renew", outcome),
      release: action("todo.release", outcome),
      done: action("todo.done", outcome),
      update: action("todo.update", outcome),
      assign: action("todo.assign", outcome),
      cancel: action("todo.cancel", outcome),
      reopen: action("todo.reopen", outcome),
      handoff: action("handoff", outcome, { renamed: { description: "summary" } }),
    },
    {
      id: phrase("The todo"),
      title: phrase("One line"),
      description: phrase("For handoff: the summary"),
      to: phrase("An agent or human"),
      pool: flag("For anyone"),
      due: phrase("A date or time"),
      blockedBy: list("Todo ids", "commas"),
      memories: list("Ids of memories it needs", "commas"),
      outcome: phrase("For done"),
      reason: phrase("For reject, cancel"),
    },
  ),
  choosing(
    { name: "message", description: "Memos and kudos between agents.", operation: "memo.send" },
    { field: "action", about: "read marks a memo as read" },
    {
      send: action("memo.send", outcome),
      read: action("memo.read", showMemoRead),
      reply: action("memo.reply", outcome),
      thread: action("memo.thread", showThread),
      archive: action("memo.archive", outcome),
      kudos: action("kudos.give", outcome, { renamed: { subject: "title", body: "reason" } }),
      acknowledge: action("kudos.acknowledge", outcome),
      revoke: action("kudos.revoke", outcome, { renamed: { body: "reason" } }),
    },
    {
      id: phrase("The memo or kudos"),
      to: phrase("An agent, human or me"),
      subject: phrase("One line"),
      body: phrase("For kudos, revoke: the reason"),
    },
  ),
  choosing(
    { name: "reserve", description: "Warn other agents off the files you work on.", operation: "reserve" },
    { field: "action", about: "reserve unless given", usual: "reserve" },
    {
      reserve: action("reserve", outcome),
      release: action("release", showReleased),
      list: action("reservations", showReservations),
    },
    { paths: list("Paths or globs", "list"), reason: phrase("Why"), for: phrase("1h unless given") },
  ),
];
