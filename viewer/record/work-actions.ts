import type { OperationName } from "../../src/app.js";
import type { WorkRecord } from "../../src/features/work/present.js";
import type { WorkSummary } from "../../src/features/work/summary.js";
import { UNFINISHED } from "../../src/features/work/todos/queue.js";
import { PRIORITIES } from "../../src/features/work/todos/todo.js";
import { ask, type Values } from "../parts/ask.js";
import type { Field } from "../parts/fields.js";
import { isMe } from "../parts/format.js";
import { act, type Done, saying } from "../state/act.js";
import { call, submit } from "../state/api.js";
import { editing } from "./edit.js";

/** One thing that a person can do with a record in its present state. The operation has the last word. */
export interface Move {
  readonly label: string;
  readonly keys?: string;
  readonly run: () => unknown;
}

const POOL = "(pool)";
const REASON: Field = { name: "reason", hint: "Optional" };
const ASSIGNEE: Field = {
  name: "to",
  label: "For",
  value: POOL,
  options: [
    [POOL, "anyone"],
    ["me", "me"],
  ],
  agents: true,
};
const RECIPIENT: Field = { name: "to", options: [["", "Choose an agent"]], agents: true, required: true };

function assigned({ to, ...rest }: Values): Record<string, unknown> {
  return to === POOL ? { ...rest, pool: true } : { ...rest, to };
}

function todoFields({
  title,
  description,
  priority = "normal",
  due,
  tags,
  blockedBy,
}: Partial<WorkRecord>): Field[] {
  return [
    { name: "title", value: title, required: true },
    { name: "description", value: description, lines: 4 },
    { name: "priority", value: priority, options: PRIORITIES, half: true },
    { name: "due", value: due, hint: "friday 17:00", half: true },
    { name: "tags", value: tags?.join(", "), hint: "With commas", half: true, rare: true },
    { name: "blockedBy", value: blockedBy?.join(", "), hint: "Ids, with commas", half: true, rare: true },
  ];
}

export function addTodo(): void {
  ask({
    title: "New todo",
    fields: [...todoFields({}), ASSIGNEE],
    verb: "Add",
    run: (values) => saying("Added.", submit("todo.add", assigned(values))),
  });
}

export function sendMemo(): void {
  ask({
    title: "New memo",
    fields: [RECIPIENT, { name: "subject", required: true }, { name: "body", lines: 5, required: true }],
    verb: "Send",
    run: (values) => saying("Sent.", submit("memo.send", values)),
  });
}

export function giveKudos(): void {
  ask({
    title: "Give kudos",
    fields: [
      RECIPIENT,
      { name: "title", label: "What it did", required: true },
      { name: "reason", label: "Why that mattered", lines: 3, required: true },
    ],
    verb: "Give",
    run: (values) => saying("Kudos given.", submit("kudos.give", values)),
  });
}

export function editTodo(todo: WorkRecord): void {
  ask({
    title: "Edit todo",
    about: todo.to && !isMe(todo.to) && "If you reword it, its assignee must accept it again.",
    fields: todoFields(todo),
    ...editing(todo, (revision) => saying("Saved.", submit("todo.update", revision))),
  });
}

/** It is not a plain undo: a todo comes back unfinished, and its assignee may be asked again. */
export async function resurface(ids: readonly string[]): Promise<Done> {
  const statuses = new Set<string>();
  for (const id of ids) statuses.add((await call("resurface", { id })).status);
  const said = `Brought back as ${[...statuses].join(" or ")}.`;
  return { said: statuses.has("assigned") ? `${said} The assignee must accept it again.` : said };
}

export function movesOf(work: WorkSummary & Pick<WorkRecord, "waitsFor">): Move[] {
  const { id, type, status, title, claimedBy } = work;
  const mine = isMe(work.to);
  const now = (label: string, name: OperationName, said: string): Move => ({
    label,
    run: () => act(() => saying(said, submit(name, { id }))),
  });
  const form = (
    label: string,
    name: OperationName,
    said: string,
    fields: Field[],
    read = (values: Values): object => values,
  ): Move => ({
    label,
    run: () =>
      ask({
        title: label,
        about: title,
        fields,
        verb: label,
        run: (values) => saying(said, submit(name, { ...read(values), id })),
      }),
  });
  const open = status === "open";
  const ready = open && !claimedBy && !work.blocked && !work.waitsFor;
  const unfinished = UNFINISHED.includes(status);
  const moves: Record<typeof type, (Move | false | undefined)[]> = {
    todo: [
      status === "assigned" && mine && now("Accept", "todo.accept", "Accepted."),
      status === "assigned" && mine && form("Reject", "todo.reject", "Rejected.", [REASON]),
      open && {
        ...form("Mark as done", "todo.done", "Done.", [{ name: "outcome", hint: "Optional" }]),
        keys: "d",
      },
      ready && (mine || work.pool) && now("Claim", "todo.claim", "Claimed."),
      claimedBy && now("Release", "todo.release", "Released."),
      unfinished && form("Assign", "todo.assign", "Assigned.", [ASSIGNEE], assigned),
      unfinished && form("Call off", "todo.cancel", "Canceled.", [REASON]),
      ["done", "canceled", "rejected"].includes(status) && now("Reopen", "todo.reopen", "Reopened."),
      ["archived", "dropped"].includes(status) && {
        label: "Bring back",
        run: () => act(() => resurface([id])),
      },
    ],
    memo: [
      (mine || isMe(work.createdBy ?? work.author)) && {
        ...form("Reply", "memo.reply", "Sent.", [{ name: "body", lines: 5, required: true }]),
        keys: "r",
      },
      mine && status === "sent" && now("Mark as read", "memo.read", "Marked as read."),
      mine && status !== "archived" && now("Archive", "memo.archive", "Archived."),
    ],
    kudos: [
      mine && status === "given" && now("Acknowledge", "kudos.acknowledge", "Acknowledged."),
      status !== "revoked" &&
        !mine &&
        form("Revoke", "kudos.revoke", "Revoked.", [{ name: "reason", required: true }]),
    ],
    reservation: [status === "active" && now("Release", "release", "Released.")],
    council: [
      open &&
        form("Decide", "council.decide", "Decided, and remembered as a decision.", [
          { name: "choice", hint: "An option's number, or your own words", required: true },
          { name: "reason", lines: 3, required: true },
        ]),
      open && form("Abandon", "forget", "Abandoned.", [REASON]),
      status === "abandoned" && now("Open again", "unforget", "It is open again."),
    ],
  };
  return status === "purged" ? [] : moves[type].filter((move) => typeof move === "object");
}
