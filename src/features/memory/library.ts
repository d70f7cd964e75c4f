import type { InputOf, Rest, Service } from "../../app.js";

export const methods = (service: Service) => ({
  /** Stores a memory, and advises on others that repeat or contradict it. */
  remember: (input: InputOf<"remember">) => service.run("remember", input),
  /** Stores entries as they are, in order. If one is invalid, none is stored. */
  rememberMany: (entries: InputOf<"rememberMany">["entries"], options?: Rest<"rememberMany", "entries">) =>
    service.run("rememberMany", { ...options, entries }),
  /** The advice that `remember` would give, without storing anything. */
  check: (input: InputOf<"check">) => service.run("check", input),
  /** Makes a memory say what it said at an earlier version, or a superseded one the current value again. */
  revert: (id: string, options: Rest<"revert">) => service.run("revert", { ...options, id }),
  /** Links the first to each of the others. */
  link: (ids: readonly string[], options?: Rest<"link", "ids">) => service.run("link", { ...options, ids }),
  unlink: (ids: readonly string[], options?: Rest<"unlink", "ids">) =>
    service.run("unlink", { ...options, ids }),
  links: (id: string) => service.run("links", { id }),
  reinforce: (ids: readonly string[], options?: Rest<"reinforce", "ids">) =>
    service.run("reinforce", { ...options, ids }),
  /** Private memories with a title and a body. */
  notes: {
    create: (input: InputOf<"note.create">) => service.run("note.create", input),
    revise: (id: string, revision: Rest<"note.revise">) => service.run("note.revise", { ...revision, id }),
    archive: (id: string, options?: Rest<"note.archive">) => service.run("note.archive", { ...options, id }),
    list: (input?: InputOf<"note.list">) => service.run("note.list", input),
  },
});
