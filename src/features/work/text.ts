import { actorName, isTeammate } from "../../core/actors.js";
import { shortId } from "../../core/ids.js";
import { clip, oneLine, plural } from "../../core/text.js";
import { shortTime } from "../../core/time.js";
import type { Listed } from "../../engine/listed.js";
import type { Paint } from "../../engine/paint.js";
import { fieldLines, idOf, indented, leftOut, lines, moreAt } from "../../engine/text.js";
import type { KudosTally } from "../roster/list.js";
import type { Remark } from "./councils/council.js";
import type { Inbox } from "./inbox.js";
import { INBOX_GROUPS } from "./inbox-groups.js";
import { dueLabel, labelOfWork, subjectOf } from "./label.js";
import type { MemoRead, ThreadEntry } from "./messages/memo-operations.js";
import type { WorkRecord } from "./present.js";
import type { Reserved } from "./reservations/list.js";
import type { Released } from "./reservations/operations.js";
import type { WorkSummary } from "./summary.js";
import type { TodoAdded } from "./todos/add.js";
import type { Column } from "./todos/board.js";
import type { Claimed } from "./todos/claim.js";

const LONGEST_PATHS = 1000;

/** With `text` in place of its title, for a hit. */
export function showWork(work: Omit<WorkSummary, "text"> & { readonly text?: string }, paint: Paint): string {
  return lines(
    `${idOf(work.id, paint)} ${paint(work.overdue ? "warn" : "dim", `${labelOfWork(work)}, v${work.version}`)}`,
    work.status !== "purged" && indented(work.text ?? subjectOf(work)),
  );
}

export function showColumn({ items, total, cursor }: Column, paint: Paint): string {
  return lines(
    paint("dim", plural(total, "todo")),
    ...items.flatMap((card) => [
      showWork(card, paint),
      card.waitsFor && paint("dim", `  waits for ${card.waitsFor.map(({ id }) => shortId(id)).join(", ")}`),
    ]),
    moreAt(cursor, paint),
  );
}

export function showWorkOutcome(outcome: TodoAdded & Claimed, paint: Paint): string {
  const { id, type, status, version, to, until, due, timeZone, title, unreadable = [] } = outcome;
  const whom = to && actorName(to);
  const held = type === "todo" ? " and claimed" : "";
  const state = [
    status,
    whom && ["assigned", "sent", "given"].includes(status) && ` to ${whom}`,
    until && ["open", "active"].includes(status) && `${held} until ${shortTime(until)}`,
    due && `, ${dueLabel(due, timeZone)}`,
  ];
  return lines(
    `The ${type} ${idOf(id, paint)} is ${state.filter(Boolean).join("")}, at version ${version}.`,
    title !== undefined && indented(oneLine(title)),
    unreadable.length > 0 &&
      paint(
        "warn",
        `${whom} may not read ${unreadable.map(shortId).join(", ")}. To share one: \`rookery revise ID --visibility ${to && isTeammate(to.id) ? "workspace" : "personal"} --expect-version N\`.`,
      ),
  );
}

export function showWholeWork(record: WorkRecord, paint: Paint): string {
  const {
    author,
    createdBy,
    revisedBy,
    to,
    claimedBy,
    doneBy,
    memories = [],
    description,
    body,
    remarks = [],
    nextStep,
    subject: _,
    at: __,
    ...rest
  } = record;
  const { blockedBy, waitsFor, parent, replyTo, thread, decision } = record;
  const actors = Object.entries({ author, createdBy, revisedBy, to, claimedBy, doneBy }).map(
    ([name, one]) => [name, one && actorName(one)],
  );
  const links = Object.entries({ blockedBy, waitsFor, parent, replyTo, thread, decision }).map(
    ([name, ids]) => [name, [ids ?? []].flat().map(shortId)],
  );
  return lines(
    ...fieldLines({ ...rest, ...Object.fromEntries([...actors, ...links]) }, paint),
    description && `${paint("dim", "description:")}\n${indented(description)}`,
    body && `${paint("dim", "body:")}\n${indented(body)}`,
    memories.length > 0 && paint("dim", "memories:"),
    ...memories.map(
      ({ id, author: by, status, text }) =>
        `    ${idOf(id, paint)} by ${actorName(by)}, ${status}: ${oneLine(text)}`,
    ),
    ...showRemarks(remarks, paint),
    nextStep && `${paint("dim", "next:")} ${oneLine(nextStep)}`,
  );
}

/** Options are numbered as `council decide` counts them. */
function showRemarks(remarks: readonly Remark[], paint: Paint): string[] {
  let options = 0;
  return remarks.map(({ kind, persona, by, text, tradeOffs }) => {
    const head = `${kind}${kind === "option" ? ` ${++options}` : ""}${persona ? ` of ${persona}` : ""}, by ${actorName(by)}:`;
    return `${paint("dim", oneLine(head))}\n${indented(tradeOffs ? `${text}\nTrade-offs: ${tradeOffs}` : text)}`;
  });
}

export function showInbox({ items, counts, omitted }: Inbox, paint: Paint): string {
  if (items.length === 0) return "Your inbox is empty.";
  const total = [
    counts.assigned > 0 && `${counts.assigned} assigned`,
    counts.unread > 0 && `${counts.unread} unread`,
    counts.rejected > 0 && `${counts.rejected} rejected`,
    counts.kudos > 0 && `${counts.kudos} kudos`,
    counts.open > 0 && `${counts.open} open`,
  ];
  return lines(
    `Your inbox: ${total.filter(Boolean).join(", ")}.`,
    ...items.flatMap((item, index) => [
      item.why !== items[index - 1]?.why && `\n${paint("bold", `${INBOX_GROUPS[item.why]}:`)}`,
      showWork(item, paint),
    ]),
    leftOut(omitted, paint),
  );
}

export function showReady({ items, cursor }: Listed<WorkSummary>, paint: Paint): string {
  return (
    lines(...items.map((item) => showWork(item, paint)), moreAt(cursor, paint)) ||
    "No todo is ready for you here."
  );
}

export function showMemoRead(
  { id, status, author, at = "", subject = "", body = "" }: MemoRead,
  paint: Paint,
): string {
  const label = [author && `memo by ${actorName(author)}`, shortTime(at), status].filter(Boolean).join(", ");
  return lines(
    `${idOf(id, paint)} ${paint("dim", label)}`,
    `    ${paint("bold", oneLine(subject))}`,
    indented(body),
  );
}

export function showThread({ items, cursor }: Listed<ThreadEntry>, paint: Paint): string {
  const entries = items.map((item) =>
    lines(
      showWork(item, paint),
      indented(item.body),
      item.truncated && paint("dim", "  `get` shows the rest."),
    ),
  );
  return lines(...entries, moreAt(cursor, paint));
}

export function showTally({ items, cursor }: { items: KudosTally[]; cursor?: string }, paint: Paint): string {
  const rows = items.map(
    ({ agent, received, acknowledged, given }) =>
      `${paint("id", oneLine(actorName({ kind: "agent", id: agent })))}  ${received} received (${acknowledged} acknowledged), ${given} given`,
  );
  return lines(...rows, moreAt(cursor, paint)) || "No agents yet.";
}

export function showReservations(
  { items, omitted }: { items: Reserved[]; omitted: number },
  paint: Paint,
): string {
  const entries = items.map((item) => showWork(item, paint).replace("\n", item.mine ? ", yours\n" : "\n"));
  return lines(...entries, leftOut(omitted, paint)) || "Nothing is reserved there.";
}

export function showReleased({ released }: { released: Released[] }, paint: Paint): string {
  if (released.length === 0) return "You hold no reservation here.";
  const kept = released.filter(({ status }) => status === "active");
  return lines(
    ...released.map(
      ({ id, paths }) =>
        `Released ${clip(oneLine(paths.join(", ")), LONGEST_PATHS)} from ${idOf(id, paint)}.`,
    ),
    ...kept.map(({ id }) => `${idOf(id, paint)} still holds its other paths.`),
  );
}
