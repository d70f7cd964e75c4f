import type { InputOf, Service } from "../../app.js";

export const methods = (service: Service) => ({
  /** Saves to git and merges what others saved. A failure's `details.keeps` says what did work. */
  sync: (input?: InputOf<"sync">) => service.run("sync", input),
  keeps: {
    init: (input: InputOf<"keep.init">) => service.run("keep.init", input),
    list: () => service.run("keep.list"),
    status: (input?: InputOf<"keep.status">) => service.run("keep.status", input),
    set: (input: InputOf<"keep.set">) => service.run("keep.set", input),
    archive: (file: string) => service.run("keep.archive", { file }),
    rewrite: (input?: InputOf<"keep.rewrite">) => service.run("keep.rewrite", input),
    remove: (keep?: string) => service.run("keep.remove", { keep }),
  },
});
