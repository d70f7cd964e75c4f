import { actorName } from "../../core/actors.js";
import { oneLine } from "../../core/text.js";
import type { Visibility } from "../../core/visibility.js";
import type { Paint } from "../../engine/paint.js";
import { fieldLines, idOf, indented, lines } from "../../engine/text.js";
import { showWarnings, type Warned } from "../../engine/warnings.js";
import type { MemoryRecord, MemorySummary } from "./present.js";
import type { Remembered, Similar } from "./remember.js";
import { labelOf } from "./rules/label.js";

const AUDIENCES: Record<Visibility, string> = {
  private: "its author alone",
  direct: "its author and the agents named",
  personal: "the user and their agents, not a team",
  workspace: "teammates too, if you share it with them",
  public: "teammates too, and a public export",
};

export function showRemembered(result: Remembered, paint: Paint): string {
  const id = idOf(result.id, paint);
  const where = result.project === undefined ? "for all projects" : `in ${oneLine(result.project)}`;
  const readers = result.teamReads ? "the whole team reads it now" : AUDIENCES[result.visibility];
  const audience = `Audience: ${result.visibility} (${readers}).`;
  return lines(
    result.existing
      ? `Already remembered as ${id} ${where} (version ${result.version}). ${audience}`
      : `Remembered ${id} ${where}. ${audience}`,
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

export function showMemory(memory: MemorySummary, paint: Paint): string {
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

export function showWholeMemory(record: MemoryRecord, paint: Paint): string {
  const { text, author, createdBy, pinnedBy, revisedBy, files, type: _, ...rest } = record;
  const fields = {
    ...rest,
    author: actorName(author),
    createdBy: createdBy && actorName(createdBy),
    pinnedBy: pinnedBy && actorName(pinnedBy),
    revisedBy: revisedBy && actorName(revisedBy),
    files: files?.map((file) => file.path),
  };
  return lines(...fieldLines(fields, paint), text !== "" && `${paint("dim", "text:")}\n${indented(text)}`);
}

type Standing = { id: string; version: number; status: string };

export function showMemoryOutcome(
  outcome: Standing & Warned & { items?: readonly Standing[] },
  paint: Paint,
): string {
  const each = (outcome.items ?? [outcome]).map(
    ({ id, version, status }) => `${idOf(id, paint)} is ${status}, at version ${version}.`,
  );
  return lines(...each, ...showWarnings(outcome, paint));
}
