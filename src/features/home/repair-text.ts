import { shortId } from "../../core/ids.js";
import { oneLine, plural } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";
import type { HarmedRecord } from "./losses.js";
import type { Repaired } from "./repair.js";
import type { Salvage } from "./salvage.js";
import { showDiagnosis } from "./text.js";

export function showRepaired(repaired: Repaired, paint: Paint): string {
  return lines(repaired.salvage && showSalvage(repaired.salvage, paint), showDiagnosis(repaired, paint));
}

function showSalvage(salvage: Salvage, paint: Paint): string {
  const { saved, merged, lost, unknownAfter, harmed, records, notes, setAside } = salvage;
  const isWhole = lost === 0 && unknownAfter === undefined;
  const isEmpty = saved === 0 && merged.length === 0;
  return lines(
    `Saved ${plural(saved, "event")} from the damaged database.`,
    ...merged.map(({ from, events }) => `Got ${plural(events, "more event")} from ${oneLine(from)}.`),
    isWhole && paint("good", "No event is lost."),
    lost > 0 && paint("warn", `${plural(lost, "event")} ${lost === 1 ? "is" : "are"} lost.`),
    unknownAfter !== undefined &&
      paint(
        "warn",
        isEmpty ? "All that it held is lost." : `Anything written after ${unknownAfter} may be lost.`,
      ),
    ...records.map(showHarmed),
    harmed > records.length && `And ${plural(harmed - records.length, "more record")}.`,
    !isWhole &&
      "If another machine, an export or another backup has them, `rookery sync` or `rookery restore FILE` adds them.",
    ...notes.map(oneLine),
    setAside !== undefined &&
      `The damaged file is now ${oneLine(setAside)}. Delete it when you no longer need it.`,
  );
}

function showHarmed({ id, type, loss, status, text }: HarmedRecord): string {
  const name = id.includes(":") ? id : `${type} ${shortId(id)}`;
  const what = loss === "gone" ? "is gone" : `has lost a change, and was ${status}`;
  return oneLine(`- ${name} ${what}${text ? `: ${text}` : ""}`);
}
