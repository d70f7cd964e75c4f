import type { Rest, Service } from "../../app.js";

export const methods = (service: Service) => ({
  /** A file, a folder or a zip. A second run adds only what is new. */
  import: (path: string, options?: Rest<"import", "path">) => service.run("import", { ...options, path }),
  imports: {
    /** What lies in the usual places. It imports nothing. */
    discover: () => service.run("import.discover"),
    list: () => service.run("import.list"),
    /** The latest unless given. */
    undo: (id?: number) => service.run("import.undo", { id }),
  },
});
