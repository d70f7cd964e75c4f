import type { Recall } from "../../core/usage.js";
import type { FileAnchor } from "./rules/memory.js";

declare module "../../engine/workplace.js" {
  interface Scope {
    anchor(path: string): Promise<FileAnchor>;
    /** The paths that an anchor of this file may have. The file need not exist. */
    anchorPaths(path: string): string[];
    /** After `patienceMs` it stops looking for renames, and a missing file is gone. */
    anchorCheck(patienceMs?: number): Promise<AnchorCheck>;
  }

  interface Ports {
    readonly recallNotes: RecallNotes;
  }
}

/** Nothing where it cannot be told from here. */
export type AnchorCheck = (anchor: FileAnchor) => Promise<AnchorState | undefined>;

export interface AnchorState {
  /** Where the file is now. */
  readonly path: string;
  readonly state: "same" | "changed" | "gone";
  readonly hash?: string;
}

/** The recalls that are not in the log yet. No method fails. */
export interface RecallNotes {
  add(recall: Recall): void;
  /** All, or those that gave one of these memories. */
  read(ids?: readonly string[]): Recall[];
  bytes(): number;
  clear(): void;
}
