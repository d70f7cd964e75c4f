import type { Work } from "./work.js";

export interface Kudos extends Work<"kudos", "given" | "acknowledged" | "revoked"> {
  readonly reason?: string;
  /** References, such as a commit or a URL. */
  readonly evidence?: readonly string[];
  readonly revokedBecause?: string;
}

/** The statuses in which it counts. */
export const STANDING = ["given", "acknowledged"];
