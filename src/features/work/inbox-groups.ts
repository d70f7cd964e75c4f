import type { InboxItem } from "./inbox.js";

export const INBOX_GROUPS: Record<InboxItem["why"], string> = {
  assigned: "To accept or reject",
  unread: "Unread memos",
  rejected: "Rejected, to assign anew or cancel",
  kudos: "Kudos to acknowledge",
  claimed: "Claimed",
  due: "Due",
  open: "Open",
};
