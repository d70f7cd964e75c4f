import type { Work } from "../work.js";

/** Its title is the subject. */
export interface Memo extends Work<"memo", "sent" | "read" | "archived"> {
  readonly body?: string;
  readonly notBefore?: string;
  /** For a reply: the memo that it answers, and the first one of the thread. */
  readonly replyTo?: string;
  readonly thread?: string;
}

export function isScheduled({ status, notBefore }: Memo, now: Date): boolean {
  return status === "sent" && notBefore !== undefined && Date.parse(notBefore) > now.getTime();
}
