import { actorName } from "../core/actors.js";
import { shortId } from "../core/ids.js";
import { oneLine, plural, printable } from "../core/text.js";
import { labelOf } from "../memory/label.js";
import type { FileNote } from "../operations/about.js";
import type { ChangeSummary, Page } from "../operations/feeds.js";
import type { History } from "../operations/history.js";
import type { MemoryRecord, MemorySummary, Outcome, Warned } from "../operations/present.js";
import type { Purged } from "../operations/purge.js";
import type { Recalled } from "../operations/recall.js";
import type { Remembered, Similar } from "../operations/remember.js";
import type { Paint } from "./paint.js";

// Results as text, for people at a terminal and for models over MCP. Stored text is always indented
// or kept to one line, so it cannot pass for an entry or for Rookery's own words.

export function showRemembered(result: Remembered, paint: Paint): string {
  const id = idOf(result.id, paint);
  const where = result.project === undefined ? "for all projects" : `in ${oneLine(result.project)}`;
  return lines(
    result.existing
      ? `Already remembered as ${id} ${where} (version ${result.version}).`
      : `Remembered ${id} ${where}.`,
    result.kept.length > 0 && `It keeps its own ${result.kept.join(", ")}. Revise it to change that.`,
    result.supersededBy !== undefined &&
      `Its key has the later value ${idOf(result.supersededBy, paint)}, so it went into the history.`,
    result.superseded.length > 0 &&
      `It supersedes ${result.superseded.map((old) => idOf(old, paint)).join(", ")}.`,
    ...result.similar.map((similar) => showSimilar(similar, paint)),
    result.similar.some(({ relation }) => relation === "conflict") &&
      `If only one can be true, remember the true text again with "supersedes" set to the other's id.`,
    ...showWarnings(result, paint),
  );
}

export function showAdvice({ similar }: { similar: Similar[] }, paint: Paint): string {
  return lines(...similar.map((one) => showSimilar(one, paint))) || "Nothing similar is remembered.";
}

function showSimilar({ relation, id, text }: Similar, paint: Paint): string {
  return `${paint(relation === "related" ? "dim" : "warn", relation)} ${idOf(id, paint)} ${oneLine(text)}`;
}

export function showHits({ hits, omitted }: Recalled, paint: Paint): string {
  if (hits.length === 0) return "Nothing found. Try other words, fewer filters, or all projects.";
  return lines(
    ...hits.flatMap((hit) => [
      showSummary(hit, paint),
      paint(hit.conflicts ? "warn" : "dim", `  why: ${oneLine(hit.why)}`),
    ]),
    omitted > 0 &&
      paint(
        "dim",
        `${plural(omitted, "weaker match", "weaker matches")} left out; a higher limit shows more.`,
      ),
  );
}

function showSummary(memory: MemorySummary, paint: Paint): string {
  const notes = [
    labelOf(memory),
    `v${memory.version}`,
    memory.key !== undefined && `key ${oneLine(memory.key)}`,
    memory.project !== undefined && `in ${oneLine(memory.project)}`,
    (memory.visibility === "private" || memory.visibility === "direct") && memory.visibility,
    memory.status !== "current" && memory.status,
    memory.truncated && "excerpt",
  ];
  return lines(
    `${idOf(memory.id, paint)} ${paint("dim", notes.filter(Boolean).join(", "))}`,
    memory.title !== undefined && `    ${paint("bold", oneLine(memory.title))}`,
    memory.text !== "" && indented(memory.text),
  );
}

export function showRecord(record: MemoryRecord, paint: Paint): string {
  const { text, author, revisedBy, files, type: _, ...rest } = record;
  const fields: Record<string, string | number | boolean | readonly string[] | undefined> = {
    ...rest,
    author: actorName(author),
    revisedBy: revisedBy && actorName(revisedBy),
    files: files?.map((file) => file.path),
  };
  const shown = Object.entries(fields).flatMap(([name, value]) => {
    const written = Array.isArray(value)
      ? value.join(name === "constraints" ? "; " : ", ")
      : String(value ?? "");
    return written === "" ? [] : [`${paint("dim", `${name}:`)} ${oneLine(written)}`];
  });
  return lines(...shown, text !== "" && `${paint("dim", "text:")}\n${indented(text)}`);
}

export function showHistory({ items, cursor, lineage, lineageContinues }: History, paint: Paint): string {
  const events = items.map(({ version, event, actor, time, text, fields, lost }) => {
    const what = [verbOf(event), fields?.join(", "), lost && "(lost a race)"].filter(Boolean).join(" ");
    return lines(
      `v${version} ${what} ${paint("dim", `by ${actorName(actor)}, ${time}`)}`,
      text !== undefined && indented(text),
    );
  });
  return lines(
    ...events,
    cursor !== undefined && paint("dim", `Earlier changes: cursor ${cursor}`),
    lineage.length > 1 &&
      lines("\nValues over time, the latest first:", ...lineage.map((one) => showSummary(one, paint))),
    lineageContinues && paint("dim", "It goes on: see the history of the first or the last."),
  );
}

export function showOutcome(outcome: Outcome, paint: Paint): string {
  const { id, version, status } = outcome;
  return lines(`${idOf(id, paint)} is ${status}, at version ${version}.`, ...showWarnings(outcome, paint));
}

function showWarnings({ warnings = [] }: Warned, paint: Paint): string[] {
  return warnings.map((warning) => paint("warn", oneLine(warning)));
}

export function showNotes({ items, omitted }: { items: FileNote[]; omitted: number }, paint: Paint): string {
  if (items.length === 0) return "Nothing is saved about that. `remember --file` saves something.";
  return lines(
    ...items.flatMap((item) => [
      showSummary(item, paint),
      ...(item.constraints ?? []).map((one) => `    Must hold: ${oneLine(one)}`),
    ]),
    omitted > 0 && paint("dim", `${omitted} more left out; a higher limit shows them.`),
  );
}

export function showPurged({ id, unreachable }: Purged, paint: Paint): string {
  return lines(
    `Purged ${idOf(id, paint)}. Its text may still be in:`,
    ...unreachable.map((copy) => `- ${oneLine(copy)}`),
  );
}

export function showList({ items, cursor }: Page<MemorySummary>, paint: Paint): string {
  if (items.length === 0) return "Nothing to list here.";
  return lines(
    ...items.map((item) => showSummary(item, paint)),
    cursor !== undefined && paint("dim", `More: --cursor ${cursor}`),
  );
}

export function showChanges({ items, cursor, more, watermark }: Page<ChangeSummary>, paint: Paint): string {
  const entries = items.map(({ time, actor, event, id, text }) =>
    `${paint("dim", time)} ${actorName(actor)} ${verbOf(event)} ${idOf(id, paint)} ${oneLine(text)}`.trimEnd(),
  );
  return lines(
    ...entries,
    paint("dim", `${more ? "More" : "Up to date. Next time"}: --after ${cursor ?? watermark}`),
  );
}

function verbOf(event: string): string {
  const verb = event.slice(event.indexOf(".") + 1);
  return oneLine(verb.replace("forgotten", "forgot"));
}

function idOf(id: string, paint: Paint): string {
  return paint("id", `[${oneLine(shortId(id))}]`);
}

function indented(text: string): string {
  return printable(text)
    .trim()
    .replace(/^(?=.)/gm, "    ");
}

export function lines(...all: (string | false | undefined)[]): string {
  return all.filter((line) => typeof line === "string").join("\n");
}
