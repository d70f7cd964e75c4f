import { sameActor } from "../../../../../core/actors.js";
import { isReference } from "../../../../work/index.js";
import type { Entry, KudosEntry, MemoEntry, MemoryEntry } from "../../entry.js";
import { details, joined, type Row, type StepOf, wordsOf } from "../../values.js";
import type { Directory } from "./directory.js";
import { type Event, verbOf } from "./events.js";
import { authorOf, originOf, remarksOf, type Story, visibilityOf } from "./story.js";
import { todoOf } from "./todos.js";

export function entriesOfRecord(story: Story, directory: Directory): Entry[] {
  const { first, root } = story;
  const visibility = visibilityOf(story, directory);
  const { place, id, createdAt: at } = first;
  const common = { place, key: id, formerId: id, at, author: authorOf(first, directory), visibility };
  if (first.type === "kudos.given") return [{ ...common, ...kudosOf(story, directory) }];
  if (/^t(?:odo|ask)\./.test(first.type)) return [{ ...common, ...todoOf(story, directory) }];
  // Only a memo can be for exactly the two sides of a direct record.
  if (first.type === "memo.sent" || root?.first.type === "memo.sent" || visibility === "direct")
    return [{ ...common, ...memoOf(story, directory) }];
  const memory: Entry = { ...common, ...memoryOf(story, directory) };
  const isLinked = root?.first.type === "post.created" && !root.later.some(isArchiving);
  return isLinked ? [memory, { type: "link", place, keys: [id, root.first.id], at }] : [memory];
}

function isArchiving(event: Event): boolean {
  return verbOf(event) === "archived";
}

function titleOf({ first, root }: Story): string {
  return first.title ?? first.subject ?? `Re: ${root?.first.title ?? root?.first.subject ?? ""}`;
}

function kudosOf(story: Story, directory: Directory): Omit<KudosEntry, "key"> {
  const { first, later } = story;
  const to = directory.holder(first);
  const evidence = (first.evidence ?? []).map(({ kind, label, value }) =>
    joined([`${kind}:`, value, label ? `(${label})` : undefined], " "),
  ) as string[];
  const reason = joined([
    wordsOf(first.reason),
    ...evidence.filter((one) => !isReference(one)).map((one) => `Evidence, ${one}`),
    originOf(first, directory),
    remarksOf(story, directory),
  ]);
  const steps = later.flatMap((event): StepOf<KudosEntry>[] => {
    const at = event.createdAt;
    if (event.type === "kudos.acknowledged") return [{ type: "acknowledged", at, by: to }];
    if (event.type !== "kudos.revoked") return [];
    return [{ type: "revoked", reason: wordsOf(event.reason), at, by: directory.actor(event.actor) }];
  });
  const fields = {
    title: first.title,
    reason,
    tags: directory.tags(first),
    evidence: evidence.filter(isReference),
  };
  return { type: "kudos", fields, to, steps };
}

function memoOf(story: Story, directory: Directory): Omit<MemoEntry, "key"> {
  const { first, later, root } = story;
  const holder = directory.holder((root ?? story).first);
  const isFromHolder = root && sameActor(holder, directory.actor(first.actor));
  const to = isFromHolder ? authorOf(root.first, directory) : holder;
  const body = joined([
    wordsOf(first.body),
    details({ "In reply to": root?.first.type === "memo.sent" ? null : root?.first.id }),
    originOf(first, directory),
    remarksOf(story, directory),
  ]);
  const steps = later.flatMap((event): StepOf<MemoEntry>[] => {
    const type = verbOf(event);
    return type === "read" || type === "archived" ? [{ type, at: event.createdAt, by: to }] : [];
  });
  return {
    type: "memo",
    fields: { title: titleOf(story), body, tags: directory.tags(first) },
    to,
    replyTo: root?.first.type === "memo.sent" ? root.first.id : undefined,
    // The log does not say whether a reply was read, and old ones should not fill an inbox.
    steps: root ? [{ type: "read", by: to }] : steps,
  };
}

/** A note, a post, or a reply that is not for two sides alone. */
function memoryOf(story: Story, directory: Directory): Omit<MemoryEntry, "key"> {
  const { first, later, root } = story;
  const isWording = (event: Event): boolean => ["revised", "edited"].includes(verbOf(event));
  const lastWording = later.findLast(isWording) ?? first;
  const fieldsOf = (event: Event): Row => ({
    text: event.body,
    kind: "note",
    title: event.title ?? titleOf(story),
    // An edited post keeps its tags unless the edit has some.
    tags: directory.tags(event.type === "post.edited" ? { ...event, tags: event.tags ?? first.tags } : event),
    people: event.mentions?.map((actor) => directory.actor(actor).id),
    source: joined(
      [originOf(first, directory), details({ "In reply to": first.parentId ?? root?.first.id })],
      "\n",
    ),
    outcome: event === lastWording ? remarksOf(story, directory) : undefined,
  });
  const steps = later.flatMap((event): StepOf<MemoryEntry>[] => {
    const done = { at: event.createdAt, by: directory.actor(event.actor) };
    if (isWording(event)) return [{ type: "revised", fields: fieldsOf(event), ...done }];
    return isArchiving(event) ? [{ type: "forgotten", reason: event.reason ?? "Archived", ...done }] : [];
  });
  return { type: "memory", fields: fieldsOf(first), steps };
}
