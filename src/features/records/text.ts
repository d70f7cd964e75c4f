import { actorName } from "../../core/actors.js";
import { oneLine } from "../../core/text.js";
import type { Listed } from "../../engine/listed.js";
import type { Paint } from "../../engine/paint.js";
import { idOf, indented, lines, moreAt, showEach, verbOf } from "../../engine/text.js";
import {
  type MemoryRecord,
  type MemorySummary,
  showMemory,
  showMemoryOutcome,
  showWholeMemory,
} from "../memory/index.js";
import {
  showWholeWork,
  showWork,
  showWorkOutcome,
  type WorkOutcome,
  type WorkRecord,
} from "../work/index.js";
import type { ChangeSummary, Page } from "./feeds.js";
import type { Outcomes } from "./forget.js";
import type { History } from "./history.js";
import type { Purged } from "./purge.js";
import type { RecordSummary } from "./summary.js";

// The results of operations that take any type of record.

export function showSummary(record: MemorySummary | Parameters<typeof showWork>[0], paint: Paint): string {
  return "kind" in record ? showMemory(record, paint) : showWork(record, paint);
}

export function showRecord(record: MemoryRecord | WorkRecord, paint: Paint): string {
  return "kind" in record ? showWholeMemory(record, paint) : showWholeWork(record, paint);
}

export function showOutcome(outcome: Outcomes | WorkOutcome, paint: Paint): string {
  return "type" in outcome ? showWorkOutcome(outcome, paint) : showMemoryOutcome(outcome, paint);
}

export function showHistory({ items, cursor, lineage, lineageContinues }: History, paint: Paint): string {
  const events = items.map(({ version, event, actor, time, text, fields, to, lost, proposed, accepted }) => {
    const what = [
      accepted === undefined ? verbOf(event) : `${accepted ? "accepted" : "rejected"} a proposal`,
      fields?.join(", "),
      to && `for ${actorName(to)}`,
      lost && "(lost a race)",
      proposed && "(only a proposal)",
    ];
    return lines(
      `v${version} ${what.filter(Boolean).join(" ")} ${paint("dim", `by ${actorName(actor)}, ${time}`)}`,
      text !== undefined && indented(text),
    );
  });
  return lines(
    ...events,
    cursor !== undefined && paint("dim", `Earlier changes: cursor ${cursor}`),
    lineage.length > 1 &&
      lines("\nValues over time, the latest first:", ...lineage.map((one) => showMemory(one, paint))),
    lineageContinues && paint("dim", "It goes on: see the history of the first or the last."),
  );
}

export function showPurged({ id, unreachable }: Purged, paint: Paint): string {
  return lines(
    `Purged ${idOf(id, paint)}. Its text may still be in:`,
    ...unreachable.map((copy) => `- ${oneLine(copy)}`),
  );
}

export const showList = showEach<RecordSummary>(showSummary);

function showChange(change: ChangeSummary, paint: Paint): string {
  const { time, actor, event, id, type, title = "", text = title, remark } = change;
  const what = type === "memory" ? verbOf(event) : `${verbOf(event)} ${type}`;
  return `${paint("dim", time)} ${actorName(actor)} ${what} ${idOf(id, paint)} ${oneLine(remark === undefined ? text : `${text}: ${remark}`)}`.trimEnd();
}

export function showChanges({ items, cursor, more, watermark }: Page<ChangeSummary>, paint: Paint): string {
  return lines(
    ...items.map((item) => showChange(item, paint)),
    paint("dim", `${more ? "More" : "Up to date. Next time"}: --after ${cursor ?? watermark}`),
  );
}

export function showTimeline({ items, cursor }: Listed<ChangeSummary>, paint: Paint): string {
  return (
    lines(...items.map((item) => showChange(item, paint)), moreAt(cursor, paint)) ||
    "Nothing has happened here."
  );
}
