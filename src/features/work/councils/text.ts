import type { ResultOf } from "../../../app.js";
import { actorName } from "../../../core/actors.js";
import { oneLine } from "../../../core/text.js";
import type { Paint } from "../../../engine/paint.js";
import { idOf, indented, lines } from "../../../engine/text.js";
import { showWarnings } from "../../../engine/warnings.js";
import type { Remark } from "./council.js";

export function showDecided(decided: ResultOf<"council.decide">, paint: Paint): string {
  return lines(
    `The council ${idOf(decided.id, paint)} is decided, and its outcome is the decision ${idOf(decided.decision, paint)}.`,
    ...showWarnings(decided, paint),
  );
}

/** Options are numbered as `council decide` counts them. */
export function showRemarks(remarks: readonly Remark[], paint: Paint): string[] {
  let options = 0;
  return remarks.map(({ kind, persona, by, text, tradeOffs }) => {
    const head = `${kind}${kind === "option" ? ` ${++options}` : ""}${persona ? ` of ${persona}` : ""}, by ${actorName(by)}:`;
    return `${paint("dim", oneLine(head))}\n${indented(tradeOffs ? `${text}\nTrade-offs: ${tradeOffs}` : text)}`;
  });
}
