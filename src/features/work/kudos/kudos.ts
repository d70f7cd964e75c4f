import { LIMITS } from "../../../core/limits.js";
import type { Work } from "../work.js";

export interface Kudos extends Work<"kudos", "given" | "acknowledged" | "revoked"> {
  readonly reason?: string;
  /** References, such as a commit or a URL. */
  readonly evidence?: readonly string[];
  readonly revokedBecause?: string;
}

/** The statuses in which it counts. */
export const STANDING = ["given", "acknowledged"];

/** Whether it may be evidence: pasted output may not. */
export function isReference(text: string): boolean {
  const { length, words } = LIMITS.evidence;
  return text.length <= length && !/\p{Cc}/u.test(text) && text.split(/\s+/).length <= words;
}
