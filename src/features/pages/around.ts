import type { Context } from "../../engine/operation.js";
import { type PagesHere, readablePages } from "./here.js";
import { refreshIfAble } from "./refresh.js";

/**
 * Brings the pages here up to date for a read, and those of the other projects that it sees.
 * `shown` are the ones for a brief: these, or where there are none, a superproject's.
 */
export async function refreshInScope(
  context: Context,
  hurry?: { query?: string },
): Promise<{ here?: PagesHere; shown?: PagesHere }> {
  const here = await refreshIfAble(context, hurry);
  let shown = here;
  for (const { scope, standsIn, encloses } of context.scope.neighbours()) {
    const wanted = encloses && shown && !shown.off && readablePages(shown).length === 0;
    if (standsIn || !(wanted || scope.checkout()?.pages().exists)) continue;
    const there = await refreshIfAble({ ...context, scope }, hurry);
    if (wanted && there && readablePages(there).length > 0) shown = there;
  }
  return { here, shown };
}
