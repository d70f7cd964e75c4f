import { shortId } from "../../../core/ids.js";
import { plural } from "../../../core/text.js";
import type { Listed } from "../../../engine/listed.js";
import type { Paint } from "../../../engine/paint.js";
import { lines, moreAt } from "../../../engine/text.js";
import { showWarnings, type Warned } from "../../../engine/warnings.js";
import type { WorkOutcome } from "../change.js";
import type { WorkSummary } from "../summary.js";
import { showWork, showWorkOutcome } from "../text.js";
import type { Column } from "./board.js";

export function showColumn({ items, total, cursor }: Column, paint: Paint): string {
  return lines(
    paint("dim", plural(total, "todo")),
    ...items.flatMap((card) => [
      showWork(card, paint),
      card.waitsFor && paint("dim", `  waits for ${card.waitsFor.map(({ id }) => shortId(id)).join(", ")}`),
    ]),
    moreAt(cursor, paint),
  );
}

export function showReady({ items, cursor }: Listed<WorkSummary>, paint: Paint): string {
  return (
    lines(...items.map((item) => showWork(item, paint)), moreAt(cursor, paint)) ||
    "No todo is ready for you here."
  );
}

export function showCompacted(
  { items, ...rest }: { items: readonly WorkOutcome[] } & Warned,
  paint: Paint,
): string {
  return lines(...items.map((item) => showWorkOutcome(item, paint)), ...showWarnings(rest, paint));
}
