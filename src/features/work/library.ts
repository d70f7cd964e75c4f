import type { InputOf, Rest, Service } from "../../app.js";

export const methods = (service: Service) => ({
  /** What needs this actor now, from every project. It marks nothing as read. With `wait`, it waits for an arrival. */
  inbox: (input?: InputOf<"inbox">) => service.run("inbox", input),
  /** Gives another agent a todo with a summary and memories, and says which of those it may not read. */
  handoff: (input: InputOf<"handoff">) => service.run("handoff", input),
  /** Holds paths in the project of `cwd`. Fails as `already_reserved`. */
  reserve: (input: InputOf<"reserve">) => service.run("reserve", input),
  release: (input?: InputOf<"release">) => service.run("release", input),
  reservations: (input?: InputOf<"reservations">) => service.run("reservations", input),
  /** Archives todos, or drops them. */
  compact: (ids: readonly string[], options: Rest<"compact", "ids">) =>
    service.run("compact", { ...options, ids }),
  resurface: (id: string, options?: Rest<"resurface">) => service.run("resurface", { ...options, id }),
  todos: {
    /** Your own unless `to` or `pool` is given. Another agent's is `assigned` until it accepts. */
    add: (input: InputOf<"todo.add">) => service.run("todo.add", input),
    accept: (id: string, options?: Rest<"todo.accept">) => service.run("todo.accept", { ...options, id }),
    reject: (id: string, options?: Rest<"todo.reject">) => service.run("todo.reject", { ...options, id }),
    /** What you can start, the most urgent first. */
    ready: (input?: InputOf<"todo.ready">) => service.run("todo.ready", input),
    /** One column of the board: offered, open, claimed or done. */
    board: (input: InputOf<"todo.board">) => service.run("todo.board", input),
    /** With no id, the next ready one. Fails as `already_claimed`, or as `not_found` if none is ready within `wait`. */
    claim: (id?: string, options?: Rest<"todo.claim">) => service.run("todo.claim", { ...options, id }),
    renew: (id: string, options?: Rest<"todo.renew">) => service.run("todo.renew", { ...options, id }),
    release: (id: string, options?: Rest<"todo.release">) => service.run("todo.release", { ...options, id }),
    done: (id: string, options?: Rest<"todo.done">) => service.run("todo.done", { ...options, id }),
    /** Fails as `stale_version` unless `expectVersion` is current. */
    update: (id: string, update: Rest<"todo.update">) => service.run("todo.update", { ...update, id }),
    assign: (id: string, options: Rest<"todo.assign">) => service.run("todo.assign", { ...options, id }),
    cancel: (id: string, options?: Rest<"todo.cancel">) => service.run("todo.cancel", { ...options, id }),
    reopen: (id: string, options?: Rest<"todo.reopen">) => service.run("todo.reopen", { ...options, id }),
  },
  memos: {
    send: (input: InputOf<"memo.send">) => service.run("memo.send", input),
    /** Gives its text and marks it as read. `get` only gives it. */
    read: (id: string, options?: Rest<"memo.read">) => service.run("memo.read", { ...options, id }),
    reply: (id: string, reply: Rest<"memo.reply">) => service.run("memo.reply", { ...reply, id }),
    thread: (id: string, options?: Rest<"memo.thread">) => service.run("memo.thread", { ...options, id }),
    archive: (id: string, options?: Rest<"memo.archive">) => service.run("memo.archive", { ...options, id }),
  },
  kudos: {
    give: (input: InputOf<"kudos.give">) => service.run("kudos.give", input),
    acknowledge: (id: string, options?: Rest<"kudos.acknowledge">) =>
      service.run("kudos.acknowledge", { ...options, id }),
    revoke: (id: string, options: Rest<"kudos.revoke">) => service.run("kudos.revoke", { ...options, id }),
  },
  councils: {
    add: (id: string, remark: Rest<"council.add">) => service.run("council.add", { ...remark, id }),
    decide: (id: string, decision: Rest<"council.decide">) =>
      service.run("council.decide", { ...decision, id }),
  },
});
