import type { InputOf, OperationName, ResultOf, Service } from "../../app.js";

/** An operation's input without the fields that its method takes by position. */
export type Rest<Name extends OperationName, Taken extends string = "id"> = Omit<InputOf<Name>, Taken>;
export type Result<Name extends OperationName> = Promise<ResultOf<Name>>;

/** What agents do together. */
export interface Teamwork {
  /** What needs this actor now, from every project. It marks nothing as read. With `wait`, it waits for an arrival. */
  inbox(input?: InputOf<"inbox">): Result<"inbox">;
  readonly todos: {
    /** Your own unless `to` or `pool` is given. Another agent's is `assigned` until it accepts. */
    add(input: InputOf<"todo.add">): Result<"todo.add">;
    accept(id: string, options?: Rest<"todo.accept">): Result<"todo.accept">;
    reject(id: string, options?: Rest<"todo.reject">): Result<"todo.reject">;
    /** What you can start, the most urgent first. */
    ready(input?: InputOf<"todo.ready">): Result<"todo.ready">;
    /** One column of the board: offered, open, claimed or done. */
    board(input: InputOf<"todo.board">): Result<"todo.board">;
    /** With no id, the next ready one. Fails as `already_claimed`, or as `not_found` if none is ready within `wait`. */
    claim(id?: string, options?: Rest<"todo.claim">): Result<"todo.claim">;
    renew(id: string, options?: Rest<"todo.renew">): Result<"todo.renew">;
    release(id: string, options?: Rest<"todo.release">): Result<"todo.release">;
    done(id: string, options?: Rest<"todo.done">): Result<"todo.done">;
    /** Fails as `stale_version` unless `expectVersion` is current. */
    update(id: string, update: Rest<"todo.update">): Result<"todo.update">;
    assign(id: string, options: Rest<"todo.assign">): Result<"todo.assign">;
    cancel(id: string, options?: Rest<"todo.cancel">): Result<"todo.cancel">;
    reopen(id: string, options?: Rest<"todo.reopen">): Result<"todo.reopen">;
  };
  /** Gives another agent a todo with a summary and memories, and says which of those it may not read. */
  handoff(input: InputOf<"handoff">): Result<"handoff">;
  readonly memos: {
    send(input: InputOf<"memo.send">): Result<"memo.send">;
    /** Gives its text and marks it as read. `get` only gives it. */
    read(id: string, options?: Rest<"memo.read">): Result<"memo.read">;
    reply(id: string, reply: Rest<"memo.reply">): Result<"memo.reply">;
    thread(id: string, options?: Rest<"memo.thread">): Result<"memo.thread">;
    archive(id: string, options?: Rest<"memo.archive">): Result<"memo.archive">;
  };
  readonly kudos: {
    give(input: InputOf<"kudos.give">): Result<"kudos.give">;
    acknowledge(id: string, options?: Rest<"kudos.acknowledge">): Result<"kudos.acknowledge">;
    revoke(id: string, options: Rest<"kudos.revoke">): Result<"kudos.revoke">;
    tally(input?: InputOf<"kudos.tally">): Result<"kudos.tally">;
  };
  /** Private memories with a title and a body. */
  readonly notes: {
    create(input: InputOf<"note.create">): Result<"note.create">;
    revise(id: string, revision: Rest<"note.revise">): Result<"note.revise">;
    archive(id: string, options?: Rest<"note.archive">): Result<"note.archive">;
    list(input?: InputOf<"note.list">): Result<"note.list">;
  };
  /** Holds paths in the project of `cwd`. Fails as `already_reserved`. */
  reserve(input: InputOf<"reserve">): Result<"reserve">;
  release(input?: InputOf<"release">): Result<"release">;
  reservations(input?: InputOf<"reservations">): Result<"reservations">;
}

export function teamworkOver(service: Service): Teamwork {
  const withInput =
    <Name extends OperationName>(name: Name) =>
    (input?: unknown): Result<Name> =>
      service.run(name, input);
  const withId =
    <Name extends OperationName>(name: Name) =>
    (id?: string, options?: object): Result<Name> =>
      service.run(name, { ...options, id });
  return {
    inbox: withInput("inbox"),
    todos: {
      add: withInput("todo.add"),
      accept: withId("todo.accept"),
      reject: withId("todo.reject"),
      ready: withInput("todo.ready"),
      board: withInput("todo.board"),
      claim: withId("todo.claim"),
      renew: withId("todo.renew"),
      release: withId("todo.release"),
      done: withId("todo.done"),
      update: withId("todo.update"),
      assign: withId("todo.assign"),
      cancel: withId("todo.cancel"),
      reopen: withId("todo.reopen"),
    },
    handoff: withInput("handoff"),
    memos: {
      send: withInput("memo.send"),
      read: withId("memo.read"),
      reply: withId("memo.reply"),
      thread: withId("memo.thread"),
      archive: withId("memo.archive"),
    },
    kudos: {
      give: withInput("kudos.give"),
      acknowledge: withId("kudos.acknowledge"),
      revoke: withId("kudos.revoke"),
      tally: withInput("kudos.tally"),
    },
    notes: {
      create: withInput("note.create"),
      revise: withId("note.revise"),
      archive: withId("note.archive"),
      list: withInput("note.list"),
    },
    reserve: withInput("reserve"),
    release: withInput("release"),
    reservations: withInput("reservations"),
  };
}
