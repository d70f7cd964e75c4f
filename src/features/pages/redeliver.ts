import { checksum } from "../../core/digest.js";
import type { Context } from "../../engine/operation.js";
import { followedText, keepingEntries, loggedText } from "./decision-entries.js";
import { pagesHere } from "./here.js";
import { named } from "./rules/page.js";

/**
 * A server's answer carries the changes to the caller's files. If it was lost, the retry shows the files as they
 * were, and they would be logged over what the first try wrote. So those changes are made again first.
 */
export async function redeliver(context: Context): Promise<void> {
  const checkout = context.scope.checkout();
  const since = context.hosted?.firstTried?.toISOString();
  if (!checkout || since === undefined) return;
  await context.read(async (snapshot) => {
    const { folder, files, logged, projects } = await pagesHere(context, snapshot, checkout);
    for (const page of logged) {
      if (page.status !== "current" || page.checkout !== folder.checkout || page.updatedAt < since) continue;
      const file = named(files, page.name);
      const held = file && (await loggedText(snapshot, file));
      // A text that the log has never had is an edit, and must not be lost.
      if (
        held === page.text ||
        (held !== undefined && !page.traces?.some((trace) => trace.checksum === checksum(held)))
      )
        continue;
      if (!folder.exists) await checkout.tracking("hide");
      const whole = { name: file?.name ?? page.name, text: keepingEntries(page.text, file?.text ?? "") };
      await folder.write(whole.name, await followedText(snapshot, whole, projects));
    }
  });
}
