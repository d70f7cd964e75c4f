import { LIMITS } from "../../../core/limits.js";
import { defined } from "../../../core/objects.js";
import { clip } from "../../../core/text.js";
import { toIso } from "../../../core/time.js";
import { readDeadline } from "../../../engine/deadline.js";
import {
  asFlag,
  idempotencyKey,
  limit,
  list,
  nonBlankText,
  phrase,
  recipient,
  recordId,
  required,
  time,
} from "../../../engine/fields.js";
import { findOfType, readableRecord } from "../../../engine/find.js";
import { type Listed, pageOfRecords } from "../../../engine/listed.js";
import { operation } from "../../../engine/operation.js";
import { findRecipient, requireActive } from "../../agents/index.js";
import { changeWork, outcomeOfWork, WHERE_FIELDS, type WorkOutcome, writeNew } from "../change.js";
import { summariseWork } from "../present.js";
import type { WorkSummary } from "../summary.js";
import { isFor } from "../work.js";
import type { Memo } from "./memo.js";
import { decideArchive, decideRead, decideReply, memoType } from "./rules.js";

export interface MemoRead extends WorkOutcome, Partial<Pick<WorkSummary, "author" | "at">> {
  readonly subject?: string;
  readonly body?: string;
}

export interface ThreadEntry extends WorkSummary {
  readonly body: string;
  /** `get` has the rest of the body. */
  readonly truncated?: true;
}

const [id, key] = [recordId(), idempotencyKey()];
const body = required(nonBlankText("The message"));

export const sendMemo = operation({
  summary: "Send a memo to an agent, to the human, or to yourself for later",
  fields: {
    to: recipient(),
    subject: required(nonBlankText("One line", LIMITS.labelBytes)),
    body,
    tags: asFlag(list("Topics", "commas"), { singular: "tag" }),
    notBefore: time("Keep it out of the inbox until then"),
    ...WHERE_FIELDS,
    visibility: { ...WHERE_FIELDS.visibility, description: "Who may read it: direct unless given" },
    idempotencyKey: key,
  },
  readOnly: false,
  served: true,
  async run(context, input): Promise<WorkOutcome> {
    const { principal, now } = context;
    const notBefore = input.notBefore && toIso((await readDeadline(input.notBefore, "notBefore", now)).ms);
    return writeNew(context, input, async (writer, place) => {
      const { actor: to } = await findRecipient(context, writer.transaction, input.to);
      const said = { title: input.subject.trim(), body: input.body, tags: input.tags, notBefore };
      const payload = defined({
        ...said,
        to,
        placement: await place(to, "direct"),
        person: principal.person,
      });
      return outcomeOfWork(
        await writer.commit(memoType, writer.newId(), [{ type: "memo.sent", payload }]),
        now,
      );
    });
  },
});

export const replyToMemo = operation({
  summary: "Answer a memo in its thread, which marks it as read",
  fields: { id, body, subject: phrase("That of the memo unless given"), idempotencyKey: key },
  readOnly: false,
  served: true,
  run: (context, input): Promise<WorkOutcome> =>
    context.write(async (writer) => {
      const { principal, now } = context;
      const memo = await findOfType(context, writer.transaction, "memo", input.id);
      const reply = decideReply(memo, principal, input.body, input.subject);
      await requireActive(writer.transaction, reply.payload.to, "wrong_state");
      if (isFor(memo, principal.actor)) await writer.commit(memoType, memo, decideRead(memo, principal));
      return outcomeOfWork(await writer.commit(memoType, writer.newId(), [reply]), now);
    }),
});

export const readMemo = operation({
  summary: "Show a memo that was sent to you, and mark it as read",
  fields: { id, idempotencyKey: key },
  readOnly: false,
  served: true,
  async run(context, input): Promise<MemoRead> {
    const outcome = await changeWork(context, memoType, input.id, (memo, { by }) => decideRead(memo, by));
    const memo = (await context.read((snapshot) => readableRecord(context, snapshot, outcome.id))) as
      | Memo
      | undefined;
    return defined({
      ...outcome,
      author: memo?.owner,
      at: memo?.createdAt,
      subject: memo?.title,
      body: memo?.body,
    });
  },
});

export const archiveMemo = operation({
  summary: "Put away a memo that was sent to you",
  fields: { id, idempotencyKey: key },
  readOnly: false,
  served: true,
  run: (context, input): Promise<WorkOutcome> =>
    changeWork(context, memoType, input.id, (memo, { by }) => decideArchive(memo, by)),
});

export const memoThread = operation({
  summary: "Show a memo's thread, the latest first. It marks nothing as read",
  fields: { id, limit: limit(LIMITS.list), cursor: phrase("From the page before") },
  readOnly: true,
  served: true,
  run: (context, input): Promise<Listed<ThreadEntry>> =>
    context.read(async (snapshot) => {
      const memo = await findOfType(context, snapshot, "memo", input.id);
      const query = { reader: context.principal, types: ["memo"], parent: memo.thread ?? memo.id };
      return pageOfRecords(snapshot, "thread", query, input, async (state) => {
        const whole = (state as Memo).body ?? "";
        const shown = clip(whole, LIMITS.passageLength);
        const summary = await summariseWork(snapshot, state as Memo, context.now);
        return defined({ ...summary, body: shown, truncated: shown === whole ? undefined : (true as const) });
      });
    }),
});
