import { hasCode, RookeryError } from "../core/errors.js";
import {
  choice,
  type Field,
  type Fields,
  flag,
  integer,
  list,
  phrase,
  required,
} from "../operations/fields.js";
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
  renamed: Readonly<Record<string, string>> = {},
): Action {
  return {
    command: name.replace(".", " "),
    async call(service, args) {
      const { fields } = await loadOperation(name);
      const given = Object.entries(args)
        .map(([field, value]) => [Object.hasOwn(renamed, field) ? renamed[field]! : field, value] as const)
        .filter(([field, value]) => !isBlank(value, fields[field]));
      try {
        return show(await service.run(name, Object.fromEntries(given)), PLAIN);
      } catch (error) {
        throw hasCode(error, "invalid_input") ? inToolTerms(error, renamed) : error;
      }
    },
  };
}

/** Models fill the fields that they have no use for with blanks, which some clients turn into strings. */
function isBlank(value: unknown, field: Field | undefined): boolean {
  if (Array.isArray(value)) return value.every((item) => item === "");
  if (typeof value !== "string") return !value;
  return (field?.form === "text" ? /^$/ : /^(?:false|0|\[\])?$/).test(value.trim());
}

function inToolTerms(error: RookeryError, renamed: Readonly<Record<string, string>>): RookeryError {
  const called = (field: string): string =>
    Object.keys(renamed).find((key) => renamed[key] === field) ?? field;
  // The field at fault opens the problem. The next step may quote or list others.
  const problem = error.problem.replace(/(?<=^")\w+(?=")/, called);
  const nextStep = error.nextStep.replace(/(?<=")\w+(?=")|(?<=The fields are .*)\w+/g, called);
  return new RookeryError(error.code, problem, nextStep, { cause: error });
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
      wait: integer("For inbox, changes: seconds to wait"),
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
      handoff: action("handoff", outcome, { description: "summary" }),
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
      expectVersion: integer("For update"),
      wait: integer("For claim: seconds"),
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
      kudos: action("kudos.give", outcome, { subject: "title", body: "reason" }),
      acknowledge: action("kudos.acknowledge", outcome),
      revoke: action("kudos.revoke", outcome, { body: "reason" }),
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
