import { type Actor, sameActor } from "../../core/actors.js";
import type { Change } from "../../core/events.js";
import { defined } from "../../core/objects.js";
import { stateOf } from "../../engine/find.js";
import {
  allows,
  editTodo,
  type Kudos,
  type KudosChange,
  kudosType,
  type Memo,
  type MemoChange,
  memoType,
  OPTIONAL_DETAILS,
  placeWork,
  rewords,
  STANDING,
  type Todo,
  type TodoChange,
  todoType,
} from "../work/index.js";
import type { MemoEntry, TodoEntry } from "./formats/entry.js";
import { IMPORTED_FIELDS, type Prepared } from "./prepare.js";
import type { Run } from "./run.js";
import type { Frame, Taker } from "./taker.js";

function opening<Of extends Change>(
  type: Of["type"],
  run: Run,
  { fields }: Prepared,
  frame: Frame,
  more = {},
): Of[] {
  const { placement, to } = frame;
  return [
    {
      type,
      payload: defined({ ...fields, ...more, placement, to, person: run.context.principal.person }),
    } as Of,
  ];
}

const ACCEPTED: TodoChange = { type: "todo.accepted", payload: {} };

export const todoTaker: Taker<Todo, TodoChange> = {
  type: todoType,
  place: placeWork,
  async create(run, writer, record, frame) {
    const { id, at, entry } = record;
    const changes = opening<TodoChange>("todo.created", run, record, frame);
    const todo = await writer.commit(todoType, id, changes, run.by(frame.owner, at));
    const agreed = todo.status === "assigned" && (entry as TodoEntry).accepted;
    return agreed ? writer.commit(todoType, todo, [ACCEPTED], run.by(todo.to, at)) : todo;
  },

  // Other tools ask for consent less often. Where they did not, it is given, so that the todo ends as it did there.
  steps(todo, { type, fields = {}, note }, by) {
    const consent: [TodoChange, Actor?][] = [[ACCEPTED, todo.to]];
    const isOthers = todo.to !== undefined && !sameActor(todo.to, by);
    const reason = defined({ reason: note });
    switch (type) {
      case "updated": {
        const gone = OPTIONAL_DETAILS.filter(
          (name) => name in IMPORTED_FIELDS.todo && fields[name] === undefined,
        );
        const [change] = editTodo(todo, fields, gone);
        if (change?.type !== "todo.updated") return [];
        return [[change], ...(todo.status === "open" && isOthers && rewords(change.payload) ? consent : [])];
      }
      case "accepted":
        return allows(todo, type) ? consent : [];
      case "reopened": {
        if (!allows(todo, type) && !allows(todo, "resurfaced")) return [];
        const change: TodoChange = {
          type: allows(todo, type) ? "todo.reopened" : "todo.resurfaced",
          payload: {},
        };
        return [[change], ...(todo.to && (isOthers || !todo.accepted) ? consent : [])];
      }
      case "done": {
        const done: [TodoChange] = [{ type: "todo.done", payload: defined({ outcome: note }) }];
        return allows(todo, "accepted") ? [...consent, done] : allows(todo, type) ? [done] : [];
      }
      case "rejected":
        if (allows(todo, type)) return [[{ type: "todo.rejected", payload: reason }, todo.to]];
        return todo.status === "open" ? [[{ type: "todo.canceled", payload: reason }]] : [];
      default: {
        const ending = type as "canceled" | "archived" | "dropped";
        return allows(todo, ending) ? [[{ type: `todo.${ending}`, payload: reason }]] : [];
      }
    }
  },
};

export const memoTaker: Taker<Memo, MemoChange> = {
  type: memoType,
  place: placeWork,
  async create(run, writer, record, frame) {
    const { replyTo } = record.entry as MemoEntry;
    const first =
      replyTo === undefined ? undefined : await stateOf<Memo>(writer.transaction, run.idOf(replyTo));
    const thread = first?.type === "memo" ? { replyTo: first.id, thread: first.thread ?? first.id } : {};
    const changes = opening<MemoChange>("memo.sent", run, record, frame, thread);
    return writer.commit(memoType, record.id, changes, run.by(frame.owner, record.at));
  },
  steps({ status, to }, { type }) {
    if (status === "archived" || status === type) return [];
    return [[{ type: type === "read" ? "memo.read" : "memo.archived", payload: {} }, to]];
  },
};

export const kudosTaker: Taker<Kudos, KudosChange> = {
  type: kudosType,
  place: placeWork,
  create: (run, writer, record, frame) =>
    writer.commit(
      kudosType,
      record.id,
      opening<KudosChange>("kudos.given", run, record, frame),
      run.by(frame.owner, record.at),
    ),
  steps({ status, to }, { type, note = "" }) {
    if (type === "revoked")
      return STANDING.includes(status) ? [[{ type: "kudos.revoked", payload: { reason: note } }]] : [];
    return status === "given" ? [[{ type: "kudos.acknowledged", payload: {} }, to]] : [];
  },
};
