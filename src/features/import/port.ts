import type { OpenSource } from "./formats/source.js";

declare module "../../engine/workplace.js" {
  interface Ports {
    /** Absent on a server. */
    readonly homeFiles?: () => Promise<HomeFiles>;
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

/** A file that a person made in the home, and that no event of the log holds. */
export interface HomeFile {
  /** From the home, with forward slashes. */
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly executable: boolean;
}

export interface RestoredFile {
  /** `kept`: what lies there stays, for the `reason` given. */
  readonly outcome: "written" | "present" | "kept";
  readonly reason?: string;
  /** The text of Rookery's own that it took the place of. */
  readonly before?: string;
}

export interface HomeFiles {
  /** In the order of their paths, after that one. It writes nothing, and tells `warn` of each that it must leave out. */
  read(warn: (warning: string) => void, after?: string): Iterable<HomeFile>;
  /** It replaces only what Rookery itself put there, and writes nothing outside the home. */
  place(file: HomeFile, dryRun?: boolean): Promise<RestoredFile>;
}
