import { oneLine, plural } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { leftOut, lines } from "../../engine/text.js";
import { showWarnings } from "../../engine/warnings.js";
import { STALE, showMemory } from "../memory/index.js";
import { showSummary } from "../records/index.js";
import type { FileNote } from "./about.js";
import type { Recalled } from "./hits.js";

export function showHits({ hits, linked = [], omitted, ...rest }: Recalled, paint: Paint): string {
  return lines(
    hits.length === 0 && "Nothing found. Try other words, fewer filters, or all projects.",
    ...[...hits, ...linked].flatMap((hit) => [
      showSummary(hit, paint),
      paint(hit.conflicts || hit.stale ? "warn" : "dim", `  why: ${oneLine(hit.why)}`),
      hit.signals &&
        paint(
          "dim",
          `  score ${hit.score}: ${Object.entries(hit.signals)
            .map(([name, part]) => `${name} ${part > 0 ? "+" : ""}${part}`)
            .join(", ")}`,
        ),
    ]),
    omitted > 0 &&
      paint(
        "dim",
        `${plural(omitted, "weaker match", "weaker matches")} left out; a higher limit shows more.`,
      ),
    ...showWarnings(rest, paint),
  );
}

export function showNotes({ items, omitted }: { items: FileNote[]; omitted: number }, paint: Paint): string {
  if (items.length === 0) return "Nothing is saved about that. `remember --file` saves something.";
  return lines(
    ...items.flatMap((item) => [
      showMemory(item, paint),
      item.stale && paint("warn", `    ${STALE}`),
      ...(item.constraints ?? []).map((one) => `    Must hold: ${oneLine(one)}`),
    ]),
    leftOut(omitted, paint),
  );
}
