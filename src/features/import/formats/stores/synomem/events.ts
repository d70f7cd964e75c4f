import * as z from "zod/mini";
import { ACTOR_KINDS } from "../../../../../core/actors.js";
import { quote } from "../../../../../core/text.js";
import { rowOf } from "../../values.js";

const name = z.string().check(z.regex(/\S/));
const maybe = z.nullish(z.string());
const names = z.nullish(z.array(z.string()));
const actor = z.object({ kind: z.enum(ACTOR_KINDS), id: name });
const subject = z.object({
  id: maybe,
  handle: maybe,
  displayName: maybe,
  description: maybe,
  aliases: names,
  status: maybe,
  metadata: z.optional(z.unknown()),
});

/** The fields of all types lie beside those of the envelope, and a name means the same in each. */
const EVENT = z.object({
  id: name,
  type: name,
  createdAt: z.iso.datetime({ offset: true }),
  actor,
  source: z.optional(z.unknown()),
  metadata: z.optional(z.unknown()),
  intervention: z.nullish(z.object({ reason: maybe })),
  aggregateId: maybe,
  agentId: maybe,
  topicId: maybe,
  kudosId: maybe,
  memoId: maybe,
  noteId: maybe,
  todoId: maybe,
  taskId: maybe,
  postId: maybe,
  rootId: maybe,
  parentId: maybe,
  replyId: maybe,
  targetId: maybe,
  replyTo: maybe,
  recipientAgentId: maybe,
  ownerAgentId: maybe,
  assigneeAgentId: maybe,
  recipient: z.nullish(actor),
  owner: z.nullish(actor),
  assignee: z.nullish(actor),
  agent: z.nullish(subject),
  topic: z.nullish(subject),
  changes: z.nullish(subject),
  title: maybe,
  subject: maybe,
  body: maybe,
  description: maybe,
  details: maybe,
  reason: maybe,
  note: maybe,
  response: maybe,
  code: maybe,
  tags: names,
  topicIds: names,
  mentions: z.nullish(z.array(actor)),
  evidence: z.nullish(z.array(z.object({ kind: name, label: maybe, value: name }))),
  visibility: z.nullish(z.enum(["private", "workspace", "local", "public"])),
  priority: z.nullish(z.literal([1, 2, 3, 4])),
  due: z.nullish(z.union([z.object({ date: z.iso.date() }), z.object({ datetime: name, timeZone: maybe })])),
  requiresAcceptance: z.nullish(z.boolean()),
  nextStatus: z.nullish(z.enum(["open", "rejected"])),
});

export type Subject = z.infer<typeof subject>;
export type Event = z.infer<typeof EVENT> & { readonly place: string };
type Field = keyof Event;

const RECIPIENT: Field[] = ["recipient", "recipientAgentId"];
const WORK = ["accepted", "rejected", "completed", "canceled", "reopened"];

/** Every type, with what it must have. A list means one of these. */
const NEEDS = new Map<string, (Field | Field[])[]>([
  ["agent.created", ["agent"]],
  ["agent.updated", ["agentId", "changes"]],
  ["topic.created", ["topic"]],
  ["topic.updated", ["topicId", "changes"]],
  ["kudos.given", [RECIPIENT, "title", "reason", "visibility"]],
  ["memo.sent", [RECIPIENT, "subject", "body", "visibility"]],
  ["note.created", [["owner", "ownerAgentId"], "title", "body"]],
  ["note.revised", ["title", "body"]],
  ["post.created", ["title", "body"]],
  ["post.edited", ["title", "body"]],
  ["todo.created", ["title"]],
  ["todo.updated", ["title"]],
  ["task.created", [["assignee", "assigneeAgentId"], "title", "visibility"]],
  ["task.updated", ["title"]],
  ["task.decision_overridden", ["nextStatus"]],
  ["reply.created", ["rootId", "body"]],
  ["reply.deleted", ["replyId"]],
  ["reaction.added", ["targetId", "code"]],
  ["reaction.removed", ["targetId", "code"]],
  ...[
    ...WORK.flatMap((verb) => [`todo.${verb}`, `task.${verb}`]),
    "kudos.acknowledged",
    "kudos.revoked",
    "memo.read",
    "memo.archived",
    "note.archived",
    "todo.archived",
    "post.archived",
    "post.acknowledged",
    "post.acknowledgment.withdrawn",
  ].map((type): [string, Field[]] => [type, []]),
]);

/** The event, or what is wrong with it. No value is quoted: it may be a deleted reply's. */
export function checkEvent(value: unknown, place: string): Event | string {
  const { type, _synomemUnreadableEvent: broken } = rowOf(value);
  if (broken !== undefined) return "synomem itself could not read this event.";
  if (typeof type !== "string") return "It is no event: it has no type.";
  const needs = NEEDS.get(type);
  if (!needs) return `This release does not know events of the type ${quote(type)}.`;
  const { data, error } = EVENT.safeParse(value);
  if (!data)
    return `The field "${error?.issues[0]?.path.join(".")}" of this ${type} is missing or not valid.`;
  const event = { ...data, place };
  const missing = needs.map((need) => [need].flat()).find((any) => !any.some((field) => event[field]));
  return missing ? `This ${type} has no "${missing.join('" or "')}".` : event;
}

/** The id of the record that a later event is about. The oldest events have no `aggregateId`. */
export function recordIdOf(event: Event): string | null | undefined {
  const { targetId, kudosId, memoId, noteId, todoId, taskId, postId, aggregateId } = event;
  return targetId ?? kudosId ?? memoId ?? noteId ?? todoId ?? taskId ?? postId ?? aggregateId;
}

export function verbOf({ type }: Event): string {
  return type.slice(type.indexOf(".") + 1);
}
