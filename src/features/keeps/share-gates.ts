import { actorName } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { shortId } from "../../core/ids.js";
import { textsIn } from "../../core/objects.js";
import type { RecordState } from "../../core/records.js";
import { maskedName, wordsOfFiles } from "../../core/secrets/names.js";
import { clip, oneLine, plural } from "../../core/text.js";
import { findingsIn, nameSuspect, type SecretFinding } from "./git/secret-gate.js";
import type { Outbox } from "./outbox.js";
import type { Outgoing } from "./publish.js";

// What stands between a record and a shared keep: the person's consent, and the search for secrets.

type Titled = RecordState & {
  readonly title?: string;
  readonly name?: string;
  readonly forgotten?: object;
  readonly content?: { readonly text: string };
};

const MOST_SHOWN = 20;

/** `files` would leave too, and count where nothing has been confirmed for this keep yet. */
export async function requireConsent(
  events: readonly Outgoing[],
  files: readonly string[],
  { team, waiting }: Outbox,
  address: () => Promise<string>,
): Promise<void> {
  // A yes passes on what is held too, so that comes first.
  const unconfirmed = [...waiting, ...events].filter(
    ({ project }) => project !== undefined && !team.confirmed.has(project),
  );
  const records = [...new Map(unconfirmed.map(({ record }) => [record!.id, record as Titled])).values()];
  const unseen = team.confirmed.size === 0 ? files : [];
  if (records.length + unseen.length === 0) return;

  const projects = team.all
    .filter(({ id }) => team.projects.has(id) && !team.confirmed.has(id))
    .map(({ name }) => name);
  const counts: Record<string, number> = unseen.length > 0 ? { file: unseen.length } : {};
  for (const { type } of records) counts[type] = (counts[type] ?? 0) + 1;
  const total = Object.entries(counts).map(([type, count]) =>
    plural(count, type, { memory: "memories", kudos: "kudos" }[type]),
  );
  const savers = new Map(
    waiting.map(({ record, by }) => [record.id, `, which ${actorName(by)} wrote without naming the team`]),
  );
  const entries = [
    ...records.map((record) => `${nameOf(record)}${savers.get(record.id) ?? ""}${summaryOf(record)}`),
    ...unseen.map((file) => `the file ${file}`),
  ];
  const shown = await Promise.all(entries.slice(0, MOST_SHOWN).map(maskedName));
  throw new RookeryError(
    "unconfirmed",
    [
      `The first sync of ${oneLine([...new Set(projects)].join(", ")) || "this keep"} would push ${total.join(", ")} to ${await address()}, each with its history:`,
      ...shown.map((entry) => `- ${entry}`),
      ...(entries.length > MOST_SHOWN
        ? [`- and ${entries.length - MOST_SHOWN} more, which \`rookery list --all\` shows`]
        : []),
      "A push cannot be taken back. From then on, the project's workspace and public records leave without asking, but for what agents write without naming the team.",
    ].join("\n"),
    "Nothing was pushed. `rookery sync --keep-back ID` keeps one here. Then a human runs `rookery sync --yes`.",
    { details: { projects: [...new Set(projects)], counts } },
  );
}

/** In every event that would leave, so also in an earlier version or in what was forgotten. */
export function findingsInEvents(events: readonly Outgoing[]): Promise<SecretFinding[]> {
  return findingsIn(
    events.flatMap(({ event, record }) => {
      const page = record?.type === "page" ? (record as Titled).name : undefined;
      const payload = page === undefined ? event.payload : { ...(event.payload as object), name: undefined };
      const suspect = {
        text: [...textsIn(payload), wordsOfFiles(payload)].join("\n"),
        place: `${record ? nameOf(record) : event.record}, version ${event.version}`,
        remedy: remedyFor(shortId(event.record), record),
      };
      return page === undefined
        ? suspect
        : [nameSuspect(page, "the name of the page", "rename its file"), suspect];
    }),
  );
}

function remedyFor(id: string, record: Titled | undefined): string {
  if (record?.type === "page")
    return `take it out of the page, then run \`rookery page purge ${oneLine(record.name!)} --yes\``;
  const purge = `run \`rookery purge ${id} --yes\``;
  if (!record) return purge;
  const hide = (version: number): string => `\`rookery revise ${id} --private --expect-version ${version}\``;
  // What is forgotten cannot be revised.
  return record.forgotten
    ? `${purge}, or \`rookery unforget ${id}\` and then ${hide(record.version + 1)}. Forgetting it is not enough`
    : `${purge}, or ${hide(record.version)}. Forgetting or rewording it is not enough`;
}

function nameOf({ type, id, name }: Titled): string {
  return type === "page" ? `the page ${name}` : `${type} ${shortId(id)}`;
}

function summaryOf({ title, content }: Titled): string {
  const text = content?.text ?? title;
  return text ? `: ${clip(oneLine(text), 80)}` : "";
}
