import { flag, integer, list, phrase } from "../../engine/fields.js";
import { showChanges, showList } from "../../features/records/text.js";
import { showAgents, showTally } from "../../features/roster/text.js";
import { showOutcomes, showScan } from "../../features/upkeep/text.js";
import { showMemoRead, showThread } from "../../features/work/messages/text.js";
import { showReleased, showReservations } from "../../features/work/reservations/text.js";
import { showInbox, showWorkOutcome } from "../../features/work/text.js";
import { showReady } from "../../features/work/todos/text.js";
import { action, choosing } from "./actions.js";
import type { Tool } from "../../engine/tool.js";

const outcome = showWorkOutcome;

export const WORK_TOOLS: readonly Tool[] = [
  choosing(
    {
      name: "inbox",
      description: "What needs you now, or what others are doing.",
      operation: "inbox",
    },
    { field: "show", about: "ready: todos you can start. scan: what to tidy", usual: "inbox" },
    {
      inbox: action("inbox", showInbox),
      ready: action("todo.ready", showReady),
      list: action("list", showList),
      changes: action("changes", showChanges),
      agents: action("agent.list", showAgents),
      tally: action("kudos.tally", showTally),
      scan: action("scan", showScan),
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
      description: "Track and delegate work. Others must accept what you give them.",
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
      compact: action("compact", showOutcomes, { id: "ids" }),
      resurface: action("resurface", outcome),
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
      memories: list("Ids it needs", "commas"),
      outcome: phrase("For done"),
      reason: phrase("For reject, cancel, compact"),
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
