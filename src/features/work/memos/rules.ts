import * as z from "zod/mini";
import { type Principal, sameActor } from "../../../core/actors.js";
import { RookeryError } from "../../../core/errors.js";
import { defined } from "../../../core/objects.js";
import type { ChangeOf } from "../../../core/records.js";
import { storedActor, storedTime } from "../../../core/schemas.js";
import { withVisibleLinks } from "../links.js";
import { isFor, nameOf, placeWork, requireRecipient, wrongStatus } from "../work.js";
import { maybeText, maybeTexts, OPENING, workType } from "../work-type.js";
import type { Memo } from "./memo.js";

const PAYLOADS = {
  "memo.sent": z.strictObject({
    ...OPENING,
    to: storedActor,
    body: z.string(),
    tags: maybeTexts,
    notBefore: z.optional(storedTime),
    replyTo: maybeText,
    thread: maybeText,
  }),
  "memo.read": z.strictObject({}),
  "memo.archived": z.strictObject({}),
};

export type MemoChange = ChangeOf<typeof PAYLOADS>;

export const memoType = workType<Memo, MemoChange>({
  name: "memo",
  payloads: PAYLOADS,
  createdBy: "memo.sent",
  firstStatus: () => "sent",
  step(memo, { type, actor }) {
    if (type === "memo.sent" || !isFor(memo, actor)) return undefined;
    return { ...memo, status: type === "memo.archived" || memo.status === "archived" ? "archived" : "read" };
  },
  filing: ({ id, status, notBefore, thread = id }) => ({
    until: status === "sent" && notBefore !== undefined ? Date.parse(notBefore) : undefined,
    parent: thread,
  }),
  censored: async (event, visible) =>
    event.type === "memo.sent"
      ? Object.assign({}, event, { payload: await withVisibleLinks(event.payload, visible) })
      : event,
});

export function decideRead(memo: Memo, by: Principal): MemoChange[] {
  requireRecipient(memo, by, "mark", " as read");
  if (memo.status === "purged") throw wrongStatus(memo, "read", "Ask its sender to send it again.");
  return memo.status === "sent" ? [{ type: "memo.read", payload: {} }] : [];
}

export function decideArchive(memo: Memo, by: Principal): MemoChange[] {
  requireRecipient(memo, by, "archive");
  if (memo.status === "purged" || memo.withdrawn)
    throw wrongStatus(memo, "archived", "It is in no inbox any more.");
  return memo.status === "archived" ? [] : [{ type: "memo.archived", payload: {} }];
}

/** It goes to the other side, and lies where the memo that it answers does. */
export function decideReply(
  memo: Memo,
  by: Principal,
  body: string,
  subject?: string,
): Extract<MemoChange, { type: "memo.sent" }> {
  const own = sameActor(memo.owner, by.actor);
  if (by.actor.kind === "system" && !own)
    throw new RookeryError(
      "forbidden",
      `A system actor cannot answer ${nameOf(memo)}.`,
      "Do it as an agent or a human.",
    );
  if (memo.status === "purged") throw wrongStatus(memo, "answered", "Send a new memo.");
  const to = own ? memo.to! : memo.owner;
  const { visibility, project } = memo.placement;
  const payload = defined({
    title: subject ?? (/^re:/i.test(memo.title) ? memo.title : `Re: ${memo.title}`),
    placement: placeWork(visibility, project, by.actor, to),
    person: by.person,
    to,
    body,
    replyTo: memo.id,
    thread: memo.thread ?? memo.id,
  });
  return { type: "memo.sent", payload };
}
