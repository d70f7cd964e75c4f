import type { InputOf, Service } from "../../app.js";
import type { Rest, Result } from "./work.js";

type Ids = readonly string[];

/** Keeping memory true. */
export interface Upkeep {
  /** Proposes, and changes nothing. Each finding has the command that settles it. */
  scan(input?: InputOf<"scan">): Result<"scan">;
  /** What an agent wanted changed in a human's pin. `id` is the memory's. */
  readonly proposal: {
    accept(id: string, options?: Rest<"proposal.accept">): Result<"proposal.accept">;
    reject(id: string, options?: Rest<"proposal.reject">): Result<"proposal.reject">;
  };
  /** Gives what `scan` goes by, after any change. */
  thresholds(input?: InputOf<"thresholds">): Result<"thresholds">;
  /** Says that a memory was checked, and anchors it to its files as they are now. */
  reconfirm(id: string, options?: Rest<"reconfirm">): Result<"reconfirm">;
  /** The first stays current, and the others go into its history. */
  merge(ids: Ids, options?: Rest<"merge", "ids">): Result<"merge">;
  /** Archives todos, or drops them. */
  compact(ids: Ids, options: Rest<"compact", "ids">): Result<"compact">;
  resurface(id: string, options?: Rest<"resurface">): Result<"resurface">;
  /** Links the first to each of the others. */
  link(ids: Ids, options?: Rest<"link", "ids">): Result<"link">;
  unlink(ids: Ids, options?: Rest<"unlink", "ids">): Result<"unlink">;
  links(id: string): Result<"links">;
  reinforce(ids: Ids, options?: Rest<"reinforce", "ids">): Result<"reinforce">;
  /** The memory as Markdown. */
  render(input?: InputOf<"render">): Result<"render">;
}

export function upkeepOver(service: Service): Upkeep {
  return {
    scan: (input) => service.run("scan", input),
    proposal: {
      accept: (id, options) => service.run("proposal.accept", { ...options, id }),
      reject: (id, options) => service.run("proposal.reject", { ...options, id }),
    },
    thresholds: (input) => service.run("thresholds", input),
    reconfirm: (id, options) => service.run("reconfirm", { ...options, id }),
    merge: (ids, options) => service.run("merge", { ...options, ids }),
    compact: (ids, options) => service.run("compact", { ...options, ids }),
    resurface: (id, options) => service.run("resurface", { ...options, id }),
    link: (ids, options) => service.run("link", { ...options, ids }),
    unlink: (ids, options) => service.run("unlink", { ...options, ids }),
    links: (id) => service.run("links", { id }),
    reinforce: (ids, options) => service.run("reinforce", { ...options, ids }),
    render: (input) => service.run("render", input),
  };
}
