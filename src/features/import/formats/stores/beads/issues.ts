import type { Entry, Key, MemoEntry, MemoryEntry, Party, TodoEntry } from "../../entry.js";
import {
  details,
  ignored,
  joined,
  labelOf,
  labelsOf,
  listOf,
  type Row,
  rowOf,
  type StepOf,
  timeOf,
  wordsOf,
} from "../../values.js";

const PRIORITIES = ["urgent", "high", "normal", "low", "low"];
const MACHINERY = new Set<unknown>(["molecule", "gate", "event"]);
const PLAIN_STATUSES = new Set<unknown>(["open", "closed", "tombstone"]);
/** `closed` is both done and given up. Only the reason tells them apart. */
const GIVEN_UP =
  /^\s*(?:won['’]?t[ -]?(?:fix|do)|duplicate(?: of|\W*$)|superseded|obsolete|abandoned|cancell?ed|not planned)\b/i;

type Becomes = "todo" | "memo" | "memory";

/** What other issues need to know of one. */
export interface Known {
  readonly key: Key;
  readonly becomes?: Becomes;
  /** The first message of its thread, once it has been read. */
  first?: Key;
}

/** An issue or a dependency, with its keywords in lower case: people edit this file to settle a merge. */
export function withKeywords(value: unknown): Row {
  const row = rowOf(value);
  const keywords = ["status", "issue_type", "type"].map((name) => [name, labelOf(row[name])?.toLowerCase()]);
  return { ...row, ...(Object.fromEntries(keywords) as Row) };
}

export function knownOf(row: Row): Known {
  // Every repository may have a bd-1.
  return { key: [row.id, Date.parse(timeOf(row.created_at) ?? "") || row.title], becomes: becomes(row) };
}

function becomes({ issue_type: type, ephemeral, is_template: isTemplate }: Row): Becomes | undefined {
  if (ephemeral || isTemplate || MACHINERY.has(type)) return undefined;
  return type === "decision" ? "memory" : type === "message" ? "memo" : "todo";
}

/** beads does not say who is a person. By default it takes the name or address from git. */
function partyOf(value: unknown): Party | undefined {
  const name = labelOf(value);
  return name === undefined ? undefined : { kind: /[\s@]/.test(name) ? "human" : "agent", id: name };
}

export function issueEntries(place: string, row: Row, all: ReadonlyMap<unknown, Known>): Entry[] {
  const { key, becomes: type } = knownOf(row);
  if (!type) return [ignored(place, "It is a template, is ephemeral, or is part of beads' own machinery.")];
  const dependencies = listOf(row.dependencies).map(withKeywords);
  /** Names read backwards: `blocks` means that this one waits, and `supersedes` that it is the old one. */
  const targets = (...names: string[]): Known[] =>
    dependencies.flatMap(({ type: name = "blocks", depends_on_id: id }) => {
      const target = all.get(id);
      return names.includes(name as string) && target?.becomes === type ? [target] : [];
    });
  const common = {
    place,
    key,
    formerId: labelOf(row.id),
    author: partyOf(row.sender ?? row.created_by),
    at: timeOf(row.created_at),
    project: { ofSource: true },
  };
  const body = bodyOf(row, dependencies);
  if (type === "todo") {
    const blockedBy = targets("blocks").map((target) => target.key);
    return [
      { ...common, ...todoOf(row, body, dependencies), blockedBy, parent: targets("parent-child")[0]?.key },
    ];
  }
  if (type === "memo") {
    const replyTo = targets("replies-to")[0]?.first;
    all.get(row.id)!.first = replyTo ?? key;
    return [{ ...common, ...memoOf(row, body), replyTo }];
  }
  const links = targets("related", "relates-to").map(
    (target): Entry => ({ type: "link", place, keys: [key, target.key] }),
  );
  return [{ ...common, ...decisionOf(row, body, targets("supersedes")[0]?.key) }, ...links];
}

function bodyOf(row: Row, dependencies: readonly Row[]): string | undefined {
  const comments = listOf(row.comments)
    .map(rowOf)
    .map(({ author, created_at, text }) =>
      details({ [joined(["Comment", labelOf(author), labelOf(created_at)], ", ")!]: text }),
    );
  const named = dependencies.map(({ type = "blocks", depends_on_id: id }) => {
    const words = { blocks: "waits for", "parent-child": "part of", supersedes: "superseded by" }[
      type as string
    ];
    return joined([typeof words === "string" ? words : labelOf(type), labelOf(id)], " ");
  });
  return joined([
    wordsOf(row.description),
    details({ Design: row.design }),
    details({ "Acceptance criteria": row.acceptance_criteria }),
    details({ Notes: row.notes }),
    details({
      Owner: row.owner,
      Reference: row.external_ref,
      "Deferred until": row.defer_until,
      "Estimated minutes": row.estimated_minutes,
      Metadata: row.metadata,
      Dependencies: named,
    }),
    ...comments,
  ]);
}

function tagsOf({ labels, issue_type: type, status, priority }: Row): string[] {
  return labelsOf(
    labels,
    ["task", "decision", "message"].includes(type as string) ? null : type,
    PLAIN_STATUSES.has(status) ? null : status,
    priority === 4 ? "backlog" : null,
  );
}

function endOf(row: Row): string | undefined {
  return timeOf(row.deleted_at ?? row.closed_at ?? row.updated_at);
}

/** The file has no earlier wording, so an update or a reopening only serves a later run. */
function todoOf(
  row: Row,
  description: string | undefined,
  dependencies: readonly Row[],
): Omit<TodoEntry, "key"> {
  const priority = PRIORITIES[Number(labelOf(row.priority))];
  const fields = {
    title: labelOf(row.title),
    description,
    priority,
    due: timeOf(row.due_at),
    tags: tagsOf(row),
  };
  const [to, at, note] = [partyOf(row.assignee), endOf(row), wordsOf(row.close_reason ?? row.delete_reason)];
  const steps: StepOf<TodoEntry>[] = [];
  if (at && at !== timeOf(row.created_at)) {
    if (row.status !== "closed" && row.status !== "tombstone") steps.push({ type: "reopened", at, by: to });
    steps.push({ type: "updated", fields, at, by: to });
  }
  const isGivenUp =
    GIVEN_UP.test(note ?? "") ||
    dependencies.some(({ type }) => type === "supersedes" || type === "duplicates");
  if (row.status === "closed") steps.push({ type: isGivenUp ? "canceled" : "done", note, at, by: to });
  if (row.status === "tombstone") steps.push({ type: "dropped", note: note ?? "Deleted in beads", at });
  return { type: "todo", fields, to, accepted: true, steps };
}

function memoOf(row: Row, body: string | undefined): Omit<MemoEntry, "key"> {
  const [title, to] = [labelOf(row.title), partyOf(row.assignee) ?? { kind: "human" as const }];
  const type = row.status === "closed" ? "read" : row.status === "tombstone" ? "archived" : undefined;
  const fields = { title, body: body ?? title, tags: tagsOf(row) };
  return { type: "memo", fields, to, steps: type && [{ type, at: endOf(row), by: to }] };
}

/** A closed decision has been made, and still holds. */
function decisionOf(row: Row, body: string | undefined, successor: Key): Omit<MemoryEntry, "key"> {
  const text = joined([labelOf(row.title), body]);
  const fields = {
    text,
    kind: "decision",
    tags: tagsOf(row),
    outcome: wordsOf(row.close_reason),
    people: labelsOf(row.assignee),
  };
  const at = endOf(row);
  const steps: StepOf<MemoryEntry>[] = [];
  if (at && at !== timeOf(row.created_at)) steps.push({ type: "revised", fields, at });
  if (successor) steps.push({ type: "superseded", key: successor, at });
  if (row.status === "tombstone") steps.push({ type: "forgotten", reason: "Deleted in beads", at });
  return { type: "memory", fields, steps };
}
