import { randomUUID } from "node:crypto";
import { RookeryError } from "../../core/errors.js";
import { conflictCopyOf, mergeTexts } from "../../core/three-way.js";
import type { Scope } from "../../engine/workplace.js";
import { isPageName, named } from "../../features/pages/rules/page.js";
import type { Place } from "../api/place.js";
import type { Effects } from "../api/protocol.js";

/**
 * Does to the pages what the server did to its picture of them. An edit that was made meanwhile is merged
 * with that, or else stays, and the server's text goes beside it. Nothing but a page is ever written.
 */
export async function applyEffects(
  scope: Scope,
  place: Place,
  { pages = [], tracking }: Effects,
): Promise<void> {
  const checkout = scope.checkout();
  if (!checkout) return;
  if (tracking) await checkout.tracking(tracking);
  const folder = checkout.pages();
  const { files, skipped } = folder.exists ? folder.read() : { files: [], skipped: [] };
  for (const { name, text } of pages) {
    if (!isPageName(name))
      throw new RookeryError(
        "forbidden",
        "The server asked to write a file that is no page.",
        "Tell whoever runs it.",
      );
    const [sent, now] = [named(place.pages?.files ?? [], name)?.text, named(files, name)?.text];
    if (now === text) continue;
    const untouched = now === sent && !named(skipped, name);
    if (text === undefined) {
      if (untouched) folder.remove(name);
      continue;
    }
    const merged = sent !== undefined && now !== undefined ? mergeTexts(sent, now, text, true) : undefined;
    if (untouched) await folder.write(name, text);
    else if (merged?.conflict === false) await folder.write(name, merged.text);
    else await folder.write(conflictCopyOf(name, randomUUID()), text);
  }
}
