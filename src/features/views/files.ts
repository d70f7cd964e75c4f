import { bylineOf } from "../../core/edits.js";
import { shortId } from "../../core/ids.js";
import { LIMITS } from "../../core/limits.js";
import { block, GENERATED, plain } from "../../core/markdown.js";
import { defined } from "../../core/objects.js";
import { clip, plural } from "../../core/text.js";
import type { Agent } from "../agents/index.js";
import { labelOf, type Memory } from "../memory/index.js";
import { type AnyWork, labelOfWork, summaryOfWork, textsOf } from "../work/index.js";

// An agent's views as text. They depend on the log alone: not on the day, the zone or the machine.

export interface Shown<State> {
  readonly record: State;
  /** Its project's name. */
  readonly project?: string;
}

/** The start of a list, and how many come after it. */
export interface Some<State> {
  readonly shown: readonly Shown<State>[];
  readonly more: number;
}

const TODO_SECTIONS = {
  assigned: ["To accept or reject", "--to me --status assigned"],
  claimed: ["Claimed", "--to me --status open"],
  open: ["Open", "--to me --status open"],
  rejected: ["Rejected by others", "--agent me --status rejected"],
  given: ["Given to others", "--agent me"],
  done: ["Done", "--to me --status done"],
  doneByOthers: ["Done by others", "--agent me --status done"],
} as const;

const LONGEST_ENTRY = 300;

export function profileFile({
  agentId,
  name,
  description,
  aliases = [],
  archived,
  person,
  createdAt,
}: Agent): string {
  const status = archived ? "archived" : "active";
  const profile = {
    generated: GENERATED,
    id: agentId,
    name,
    description,
    aliases,
    status,
    human: person,
    createdAt,
  };
  return `${JSON.stringify(defined(profile), null, 2)}\n`;
}

export function memoryFile(agent: Agent, pinned: Some<Memory>, latest: Some<Memory>): string {
  const entry = ({ record, project }: Shown<Memory>): string => {
    const { content } = record;
    const label = labelOf({ ...content, ...bylineOf(record, "text") });
    const subject = content.title ?? content.key;
    const where = project === undefined ? "" : `, in ${project}`;
    return line(
      record.id,
      label + where,
      subject === undefined ? content.text : `${subject}: ${content.text}`,
    );
  };
  const how = command(agent, "list --type memory --agent me");
  return page(`What ${agent.agentId} remembers`, [
    ...section("Pinned", pinned, entry, `${how} --pin`),
    ...section("Latest", latest, entry, how),
  ]);
}

export function winsFile(agent: Agent, kudos: Some<AnyWork>, now: Date): string {
  const title = `${kudos.shown.length + kudos.more} received`;
  return page(
    `Kudos for ${agent.agentId}`,
    section(title, kudos, workEntry(now), command(agent, "kudos list --to me")),
  );
}

export function todosFile(
  agent: Agent,
  sections: Record<keyof typeof TODO_SECTIONS, Some<AnyWork>>,
  now: Date,
): string {
  const parts = Object.entries(TODO_SECTIONS).flatMap(([name, [title, flags]]) =>
    section(
      title,
      sections[name as keyof typeof sections],
      workEntry(now),
      command(agent, `todo list ${flags}`),
    ),
  );
  return page(`Todos of ${agent.agentId}`, parts);
}

export function inboxIndex(agent: Agent, counts: Record<"assigned" | "unread" | "kudos", number>): string {
  const row = (folder: string, count: number, what: string, list: string): string => {
    const more = count - LIMITS.views.entries;
    return `- ${folder}/: ${count} ${what}${more > 0 ? `; the oldest ${more} left out: \`${command(agent, list)}\`` : ""}`;
  };
  return page(`Inbox of ${agent.agentId}`, [
    [
      row("memos", counts.unread, "unread", "memo list --to me --status sent"),
      row("todos", counts.assigned, "to accept or reject", "todo list --to me --status assigned"),
      row("kudos", counts.kudos, "to acknowledge", "kudos list --to me --status given"),
    ].join("\n"),
    `Reading a file here changes nothing. See \`rookery --as ${agent.agentId} inbox\`.`,
  ]);
}

export function inboxItem(entry: Shown<AnyWork>, now: Date): string {
  const { record } = entry;
  const text = textsOf(record).join("\n\n");
  const shown = clip(text, LIMITS.views.textLength);
  const body = block(shown);
  return page(`${record.type} ${shortId(record.id)}`, [
    `${plain(labelFor(entry, now))}: ${plain(record.title)}`,
    ...(body === "" ? [] : [body]),
    ...(shown === text ? [] : [`The rest is left out: \`rookery get ${shortId(record.id)}\`.`]),
  ]);
}

export const NOTES_FILE = "NOTES.md";

export function notesFile(agentId: string): string {
  return `# Notes on ${agentId}\n\nThis file is yours. Rookery never rewrites it.\n`;
}

function workEntry(now: Date): (entry: Shown<AnyWork>) => string {
  return (entry) => {
    const { record } = entry;
    const closing = record.type === "todo" && record.status === "done" ? record.outcome : undefined;
    const remark = closing ?? ("reason" in record ? record.reason : undefined);
    const evidence =
      record.type === "kudos" && record.evidence?.length ? ` (${record.evidence.join(", ")})` : "";
    return line(
      record.id,
      labelFor(entry, now),
      `${record.title}${remark ? `: ${clip(remark, LONGEST_ENTRY / 2)}` : ""}${evidence}`,
    );
  };
}

function labelFor({ record, project }: Shown<AnyWork>, now: Date): string {
  return labelOfWork({ ...summaryOfWork(record, now, project), overdue: undefined });
}

function section<State>(
  title: string,
  { shown, more }: Some<State>,
  entry: (one: Shown<State>) => string,
  how: string,
): string[] {
  if (shown.length === 0) return [];
  const notice = more > 0 ? [`${plural(more, "more entry", "more entries")} left out: \`${how}\`.`] : [];
  return [`## ${title}`, shown.map(entry).join("\n"), ...notice];
}

function page(title: string, parts: readonly string[]): string {
  return `${[`<!-- ${GENERATED}. -->`, `# ${title}`, ...(parts.length > 0 ? parts : ["Nothing yet."])].join("\n\n")}\n`;
}

function line(id: string, label: string, text: string): string {
  return `- \`${plain(shortId(id))}\` ${plain(label)}: ${plain(clip(text, LONGEST_ENTRY))}`;
}

function command({ agentId }: Agent, words: string): string {
  return `rookery --as ${agentId} ${words} --all-projects`;
}
