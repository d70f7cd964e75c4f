import type { OpenSource } from "./formats/source.js";

declare module "../../engine/workplace.js" {
  interface Ports {
    /** Absent on a server. */
    readonly surroundings?: () => Promise<Surroundings>;
    /** Removes the copies of its source that a killed import left. Absent on a server. */
    dropLeftCopies?(): Promise<void>;
  }
}

/** The rest of this machine, as an import needs it. */
export interface Surroundings {
  open(path: string): Promise<OpenSource>;
  folderOfSlug(slug: string): string | undefined;
  /** What is there of one of an importer's `places`. */
  pathsLike(place: string): string[];
  /** A file of JSON Lines, which must not exist yet. */
  newReport(path: string): { readonly add: (row: object) => void; close(): void };
}
