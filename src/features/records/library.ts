import type { InputOf, Rest, Service } from "../../app.js";

export const methods = (service: Service) => ({
  get: (id: string, options?: Rest<"get">) => service.run("get", { ...options, id }),
  history: (id: string, options?: Rest<"history">) => service.run("history", { ...options, id }),
  /** Fields left out keep their values. Fails as `stale_version` unless `expectVersion` is current. */
  revise: (id: string, revision: Rest<"revise">) => service.run("revise", { ...revision, id }),
  /** One, or several at once. */
  forget: (id: string | readonly string[], options?: Rest<"forget", "id" | "ids">) =>
    service.run("forget", { ...options, ...(Array.isArray(id) ? { ids: id } : { id: id as string }) }),
  unforget: (id: string, options?: Rest<"unforget">) => service.run("unforget", { ...options, id }),
  /** Erases a record's content for good. Humans only. */
  purge: (id: string, options?: Rest<"purge">) => service.run("purge", { ...options, id }),
  list: (input?: InputOf<"list">) => service.run("list", input),
  changes: (input?: InputOf<"changes">) => service.run("changes", input),
  /** How many records `list` would give, over all its pages. */
  count: (input?: InputOf<"count">) => service.run("count", input),
  /** What changed, the latest first. */
  timeline: (input?: InputOf<"timeline">) => service.run("timeline", input),
  /** The memory as Markdown. */
  render: (input?: InputOf<"render">) => service.run("render", input),
});
