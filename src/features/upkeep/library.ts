import type { InputOf, Rest, Service } from "../../app.js";

export const methods = (service: Service) => ({
  /** Proposes, and changes nothing. Each finding has the command that settles it. */
  scan: (input?: InputOf<"scan">) => service.run("scan", input),
  /** Gives what `scan` goes by, after any change. */
  thresholds: (input?: InputOf<"thresholds">) => service.run("thresholds", input),
  /** Says that a memory was checked, and anchors it to its files as they are now. */
  reconfirm: (id: string, options?: Rest<"reconfirm">) => service.run("reconfirm", { ...options, id }),
  /** The first stays current, and the others go into its history. */
  merge: (ids: readonly string[], options?: Rest<"merge", "ids">) =>
    service.run("merge", { ...options, ids }),
  /** What an agent wanted changed in a human's pin. `id` is the memory's. */
  proposal: {
    accept: (id: string, options?: Rest<"proposal.accept">) =>
      service.run("proposal.accept", { ...options, id }),
    reject: (id: string, options?: Rest<"proposal.reject">) =>
      service.run("proposal.reject", { ...options, id }),
  },
});
