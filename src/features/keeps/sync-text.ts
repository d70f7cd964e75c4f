import { actorName } from "../../core/actors.js";
import { shortId } from "../../core/ids.js";
import { LIMITS } from "../../core/limits.js";
import { clip, oneLine, plural } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";
import type { Held } from "./consent.js";
import type { SyncMention } from "./news.js";
import type { Race } from "./races.js";
import type { KeepSynced } from "./report.js";
import type { KeepStatus } from "./status.js";
import type { Synced } from "./sync.js";

const MOST_NAMED = 10;
const LONGEST_HELD = 400;

export function showSynced({ keeps, others }: Synced, paint: Paint): string {
  return lines(
    ...keeps.map((keep) => showKeepSynced(keep, paint)),
    others.length > 0 &&
      paint("dim", `Not synced, being other agents': ${others.join(", ")}. --all includes them.`),
  );
}

function showKeepSynced(report: KeepSynced, paint: Paint): string {
  const { committed, pushed, sent, received, receivedFiles, changedFiles, heldCount } = report;
  const came = [
    !!received && plural(received, "event"),
    receivedFiles > 0 && `${plural(receivedFiles, "file")} (${oneLine(some(changedFiles, receivedFiles))})`,
  ].filter(Boolean);
  const did = [
    came.length > 0 && `received ${came.join(" and ")}`,
    committed && (sent ? `saved ${plural(sent, "event")}` : "committed"),
    pushed && "pushed",
    heldCount > 0 && `held ${heldCount}`,
  ];
  const news = [
    ...section("Arrived", report.arrived.map(describeMention)),
    ...section(
      "Retired",
      report.retired.map(({ id, how, by, text }) => labelled(id, `${how} by ${actorName(by!)}`, text)),
      LIMITS.listItems,
    ),
    ...section("Shared with the team", report.shared.map(describeMention)),
  ];
  const notes = [
    ...report.conflicts.map(describeConflict),
    ...report.races.map(describeRace),
    ...describeSkipped(report.skipped),
    ...report.warnings,
    ...describeHeld(report.held, heldCount),
  ];
  return lines(
    `${paint("id", oneLine(report.keep))}: ${did.filter(Boolean).join(", ") || "up to date"}.`,
    ...news.map((line) => `    ${line}`),
    ...notes.map((note) => paint("warn", `    ${oneLine(note)}`)),
  );
}

function section(title: string, entries: readonly string[], most = MOST_NAMED): string[] {
  if (entries.length === 0) return [];
  const more = `- and ${entries.length === LIMITS.listItems ? "at least " : ""}${entries.length - most} more, which \`rookery changes\` shows`;
  return [`${title}:`, ...entries.slice(0, most), ...(entries.length > most ? [more] : [])];
}

function describeMention({ id, type, by, text, proposed }: SyncMention): string {
  const what = by ? `${type} by ${actorName(by)}` : type;
  return labelled(id, proposed ? `${what}, with a proposal for \`rookery review\`` : what, text);
}

function describeHeld(held: readonly Held[], count: number): string[] {
  if (count === 0) return [];
  const entries = held.map(({ id, type, by, text, isNew, words }) => {
    const what = type === "page" ? `lines in the page ${text}` : isNew ? type : `change to a shared ${type}`;
    return labelled(id, `${what} by ${actorName(by)}`, clip(words, LONGEST_HELD) || "a pin");
  });
  return [
    "Held, since an agent wrote it without naming the team:",
    ...entries,
    ...(count > held.length
      ? [`- and ${count - held.length} more, to be listed once these are settled`]
      : []),
    "A human passes all on with `rookery sync --yes`, or one with `--pass-on ID`. `--keep-back ID` keeps one here for good.",
  ];
}

function labelled(id: string, label: string, text: string): string {
  return oneLine(`- [${shortId(id)}] ${label}${text && `: ${text}`}`);
}

export function describeConflict({ file, copy }: KeepStatus["conflicts"][number]): string {
  return `Conflict: both sides changed ${file}. The other version is in ${copy}; take from it what you need, then delete it.`;
}

function describeRace({ id, type, event, actor, lostHere }: Race): string {
  const what = event === "memory.created" ? "the value of its key" : `its change (${event})`;
  return `Conflict: ${type} ${shortId(id)} was changed on two machines, and ${what} by ${actorName(actor)} on ${lostHere ? "this" : "another"} machine lost. See \`rookery history ${shortId(id)}\`.`;
}

export function describeSkipped(skipped: KeepStatus["skipped"]): string[] {
  return skipped.length > 0
    ? [`Skipped as junk: ${some(skipped.map(({ path, reason }) => `${path} (${reason})`))}.`]
    : [];
}

export function some(names: readonly string[], count = names.length): string {
  return (
    names.slice(0, MOST_NAMED).join(", ") + (count > MOST_NAMED ? ` and ${count - MOST_NAMED} more` : "")
  );
}
