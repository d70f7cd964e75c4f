import type { Paint } from "../../../engine/paint.js";
import { idOf, leftOut, lines } from "../../../engine/text.js";
import { showMemory } from "../text.js";
import type { Link } from "./operations.js";

export function showLinks({ items, omitted }: { items: Link[]; omitted: number }, paint: Paint): string {
  const entries = items.map((item) =>
    lines(
      showMemory(item, paint),
      paint("dim", `  ${item.explicit ? "linked" : "recalled together"}, weight ${item.weight}`),
    ),
  );
  return lines(...entries, leftOut(omitted, paint)) || "It has no links.";
}

export function showIds(verb: string): (result: { ids: string[] }, paint: Paint) => string {
  return ({ ids }, paint) => `${verb} ${ids.map((id) => idOf(id, paint)).join(", ")}.`;
}
