import { flag, integer, list, phrase } from "../../engine/fields.js";
import { action, type FeatureTools } from "../../engine/tool.js";
import { showDecided } from "./councils/text.js";
import { showMemoRead, showThread } from "./memos/text.js";
import { showReleased, showReservations } from "./reservations/text.js";
import { showInbox, showWorkOutcome } from "./text.js";
import { showCompacted, showReady } from "./todos/text.js";

export const TOOLS: FeatureTools = {
  tools: [
    {
      name: "inbox",
      position: 8,
      description: "What needs you now, or what others are doing.",
      operation: "inbox",
      chooser: { field: "show", about: "ready: todos you can start. scan: what to tidy", usual: "inbox" },
      actions: {
        inbox: action("inbox", showInbox),
        ready: action("todo.ready", showReady),
      },
      switches: {
        type: phrase("For list, changes: todo, memo, kudos or note"),
        after: phrase("For changes: a cursor"),
        wait: integer("For inbox, changes: seconds to wait"),
      },
    },
    {
      name: "todo",
      position: 9,
      description: "Track and delegate work. Others must accept what you give them.",
      operation: "todo.add",
      chooser: { field: "action", about: "claim without id takes the next ready one" },
      actions: {
        add: action("todo.add", showWorkOutcome),
        accept: action("todo.accept", showWorkOutcome),
        reject: action("todo.reject", showWorkOutcome),
        claim: action("todo.claim", showWorkOutcome),
        renew: action("todo.renew", showWorkOutcome),
        release: action("todo.release", showWorkOutcome),
        done: action("todo.done", showWorkOutcome),
        update: action("todo.update", showWorkOutcome),
        assign: action("todo.assign", showWorkOutcome),
        cancel: action("todo.cancel", showWorkOutcome),
        reopen: action("todo.reopen", showWorkOutcome),
        compact: action("compact", showCompacted, { id: "ids" }),
        resurface: action("resurface", showWorkOutcome),
        handoff: action("handoff", showWorkOutcome, { description: "summary" }),
      },
      switches: {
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
    },
    {
      name: "message",
      position: 10,
      description: "Memos and kudos between agents.",
      operation: "memo.send",
      chooser: { field: "action", about: "read marks a memo as read" },
      actions: {
        send: action("memo.send", showWorkOutcome),
        read: action("memo.read", showMemoRead),
        reply: action("memo.reply", showWorkOutcome),
        thread: action("memo.thread", showThread),
        archive: action("memo.archive", showWorkOutcome),
        kudos: action("kudos.give", showWorkOutcome, { subject: "title", body: "reason" }),
        acknowledge: action("kudos.acknowledge", showWorkOutcome),
        revoke: action("kudos.revoke", showWorkOutcome, { body: "reason" }),
      },
      switches: {
        id: phrase("The memo or kudos"),
        to: phrase("An agent, human or me"),
        subject: phrase("One line"),
        body: phrase("For kudos, revoke: the reason"),
      },
    },
    {
      name: "reserve",
      position: 11,
      description: "Warn other agents off the files you work on.",
      operation: "reserve",
      chooser: { field: "action", about: "reserve unless given", usual: "reserve" },
      actions: {
        reserve: action("reserve", showWorkOutcome),
        release: action("release", showReleased),
        list: action("reservations", showReservations),
      },
      switches: {
        paths: list("Paths or globs", "list"),
        reason: phrase("Why"),
        for: phrase("1h unless given"),
      },
    },
  ],
  actions: {
    expert: {
      add: action("council.add", showWorkOutcome),
      decide: action("council.decide", showDecided, { text: "choice" }),
    },
  },
};
