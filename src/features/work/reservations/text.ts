import { clip, oneLine } from "../../../core/text.js";
import type { Paint } from "../../../engine/paint.js";
import { idOf, leftOut, lines } from "../../../engine/text.js";
import { showWork } from "../text.js";
import type { Reserved } from "./list.js";
import type { Released } from "./operations.js";

const LONGEST_PATHS = 1000;

export function showReservations(
  { items, omitted }: { items: Reserved[]; omitted: number },
  paint: Paint,
): string {
  const entries = items.map((item) => showWork(item, paint).replace("\n", item.mine ? ", yours\n" : "\n"));
  return lines(...entries, leftOut(omitted, paint)) || "Nothing is reserved there.";
}

export function showReleased({ released }: { released: Released[] }, paint: Paint): string {
  if (released.length === 0) return "You hold no reservation here.";
  const kept = released.filter(({ status }) => status === "active");
  return lines(
    ...released.map(
      ({ id, paths }) =>
        `Released ${clip(oneLine(paths.join(", ")), LONGEST_PATHS)} from ${idOf(id, paint)}.`,
    ),
    ...kept.map(({ id }) => `${idOf(id, paint)} still holds its other paths.`),
  );
}
