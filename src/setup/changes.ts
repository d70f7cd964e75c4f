import { defined } from "../core/objects.js";
import type { Harness } from "../hooks/harnesses.js";
import type { FileChange } from "../views/setup.js";
import type { Edit } from "./draft.js";
import { structuredPatch } from "./libraries.js";

const SECRET = /((?:key|token|secret|password|authorization)["']?\s*[:=]\s*)(?:"(?:[^"\\]|\\.)*"|'[^']*')/gi;

export function changeOf(harness: Harness, edit: Edit): FileChange {
  const { path, kind, before, after, backup } = edit;
  const action = before === undefined ? "create" : after === undefined ? "delete" : "edit";
  return defined({ harness, kind, action, path, diff: diffOf(edit), backup });
}

/**
 * Unified, without lines of context: settings hold keys, and an agent may be the one who reads this.
 * A neighbour still shows when it gains a comma, so a value that is named like a secret is hidden.
 */
export function diffOf({ path, kind, before = "", after = "" }: Edit): string {
  const { hunks } = structuredPatch(path, path, before, after, "", "", { context: 0 });
  const diff = hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart - Number(oldLines === 0)},${oldLines} +${newStart - Number(newLines === 0)},${newLines} @@`,
      ...lines.filter((line) => !line.startsWith("\\")).map((line) => line.replace(/\r$/, "")),
    ])
    .join("\n");
  return kind === "settings" ? diff.replace(SECRET, '$1"…"') : diff;
}
