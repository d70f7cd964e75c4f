import { actorName } from "../../../core/actors.js";
import { oneLine } from "../../../core/text.js";
import { dayOf } from "../../../core/time.js";
import type { Paint } from "../../../engine/paint.js";
import { lines } from "../../../engine/text.js";
import type { ProfileEntry } from "./rules.js";

export function showProfile({ items }: { items: ProfileEntry[] }, paint: Paint): string {
  const entries = items.map(({ key, value, author, at }) => {
    return `${paint("bold", oneLine(key))} ${paint("dim", `(by ${actorName(author)}, ${dayOf(at)})`)}: ${oneLine(value)}`;
  });
  return lines(...entries) || "The profile is empty.";
}
