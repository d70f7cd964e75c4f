import { LIMITS } from "../../core/limits.js";
import type { Context } from "../../engine/operation.js";
import { projectOff, refreshIfAble, restorePage } from "../pages/index.js";
import { openCatalog } from "../personas/index.js";
import { digestOfFile, type LedgerEntry } from "./ledger.js";

/** Takes back the personas, notes and pages that an import wrote. A file that was edited since stays. */
export async function undoFiles(
  context: Context,
  { files, switchedOn }: LedgerEntry,
  note: (outcome: string | boolean) => void,
): Promise<void> {
  if (files.length === 0) return;
  const { checkouts } = context.ports;
  const inCheckout = (root: string): Context => ({ ...context, scope: checkouts.at(root)! });
  const edited = new Set<string | undefined>();
  for (const { name, digest, size, checkout, version, before, ...file } of files.toReversed()) {
    const folder = await context.ports.files.folderAt(file.folder);
    if (!folder.has(name)) continue;
    const content = folder.bytes(name, LIMITS.homeFileBytes);
    if (digestOfFile(content) !== digest) {
      note(`${folder.pathOf(name)} was edited since, and stays.`);
      edited.add(checkout);
      continue;
    }
    if (version !== undefined) await restorePage.run(inCheckout(checkout!), { name, version });
    else if (size !== undefined) await folder.write(name, content.subarray(0, size));
    else if (before !== undefined) await folder.write(name, before);
    else folder.remove(name);
    note(true);
  }
  for (const root of new Set(files.map(({ checkout }) => checkout))) {
    if (root === undefined) await openCatalog(context);
    else if (!checkouts.at(root)?.checkout()) continue;
    else if (switchedOn.includes(root) && !edited.has(root)) await projectOff.run(inCheckout(root), {});
    else await refreshIfAble(inCheckout(root));
  }
}
