import { oneLine } from "../../../core/text.js";
import type { Paint } from "../../../engine/paint.js";
import { lines } from "../../../engine/text.js";
import type { SemanticStatus } from "./manage.js";

export function showSemanticStatus(
  { on, model, endpoint, deep, embedded, pending, wordsOnly, withheld, problem }: SemanticStatus,
  paint: Paint,
): string {
  if (!on)
    return "Semantic recall is off: recall goes by words. `rookery semantic on` adds meaning, or on a server `serve --semantic`.";
  return lines(
    oneLine(
      `Semantic recall is on, with the model ${model}${endpoint === undefined ? "" : ` at ${endpoint}`}${deep ? ", and --deep" : ""}.`,
    ),
    `${embedded} embedded, ${pending} to go.`,
    wordsOnly !== undefined &&
      `${wordsOnly} found by words alone: the model refused them, or does not read their script. After \`rookery rebuild\` they are tried again.`,
    withheld !== undefined &&
      `${withheld} private or direct, which stay here and are found by words alone. With --send-private the endpoint gets them.`,
    problem && paint("warn", oneLine(`Recall goes by words alone for now. ${problem}`)),
  );
}
