import { oneLine } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { idOf, leftOut, lines } from "../../engine/text.js";
import type { Outcome } from "../memory/index.js";
import type { Thresholds } from "../projects/index.js";
import { showOutcome } from "../records/index.js";
import type { Finding } from "./finding.js";
import type { Scanned } from "./scan.js";

export function showScan({ findings, counts, omitted }: Scanned, paint: Paint): string {
  if (findings.length === 0) return "Nothing needs upkeep here.";
  const total = Object.entries(counts).map(([kind, count]) => `${count} ${kind}`);
  return lines(
    `Found ${total.join(", ")}. Nothing was changed.`,
    ...findings.map((one) => `\n${showFinding(one, paint)}`),
    leftOut(omitted, paint),
  );
}

export function showFinding(
  { kind, reason, records, proposed = {}, command }: Finding,
  paint: Paint,
): string {
  return lines(
    `${paint("warn", kind)}: ${oneLine(reason)}`,
    ...records.map(({ id, text }) => `    ${idOf(id, paint)} ${oneLine(text)}`),
    ...Object.entries(proposed).map(
      ([field, text]) => `    ${paint("dim", `proposed ${field}:`)} ${oneLine(text)}`,
    ),
    `  ${paint("bold", command)}`,
  );
}

export function showMerged(
  { superseded, ...outcome }: Outcome & { superseded: string[] },
  paint: Paint,
): string {
  return lines(
    showOutcome(outcome, paint),
    `It supersedes ${superseded.map((id) => idOf(id, paint)).join(", ")}.`,
  );
}

export function showThresholds({ staleDays, unusedDays, wellLinked }: Thresholds): string {
  return lines(
    `A todo is stale after ${staleDays} days.`,
    `A memory is unused after ${unusedDays} days, unless it is pinned or has ${wellLinked} links.`,
  );
}
