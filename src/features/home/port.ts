declare module "../../engine/workplace.js" {
  interface Ports {
    /** The entries of an export, or nothing if the file is a database. */
    readExport(path: string): Promise<AsyncIterable<ExportEntry> | undefined>;
  }
}

export interface ExportEntry {
  /** Such as "line 12". */
  readonly place: string;
  /** Absent where it is not JSON. */
  readonly value?: unknown;
}
