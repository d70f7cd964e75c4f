import type { HomeFiles } from "./files/port.js";

declare module "../../engine/workplace.js" {
  interface Ports {
    /** The entries of an export, or nothing if the file is a database. */
    readExport(path: string): Promise<AsyncIterable<ExportEntry> | undefined>;
    /** Absent on a server. */
    readonly homeFiles?: () => Promise<HomeFiles>;
  }
}

export interface ExportEntry {
  /** Such as "line 12". */
  readonly place: string;
  /** Absent where it is not JSON. */
  readonly value?: unknown;
}
