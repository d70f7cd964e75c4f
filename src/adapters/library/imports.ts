import type { Service } from "../../app.js";
import type { Rest, Result } from "./work.js";

/** Taking in what other tools hold. */
export interface Imports {
  /** A file, a folder or a zip. A second run adds only what is new. */
  import(path: string, options?: Rest<"import", "path">): Result<"import">;
  readonly imports: {
    /** What lies in the usual places. It imports nothing. */
    discover(): Result<"import.discover">;
    list(): Result<"import.list">;
    /** The latest unless given. */
    undo(id?: number): Result<"import.undo">;
  };
}

export function importsOver(service: Service): Imports {
  return {
    import: (path, options) => service.run("import", { ...options, path }),
    imports: {
      discover: () => service.run("import.discover"),
      list: () => service.run("import.list"),
      undo: (id) => service.run("import.undo", { id }),
    },
  };
}
