import { defined } from "../../core/objects.js";
import type { SettingsEdit } from "./draft.js";
import { diffArrays, structuredPatch } from "./libraries.js";
import type { FileChange } from "./text.js";

const SECRET = /((?:key|token|secret|password|authorization)["']?\s*[:=]\s*)(?:"(?:[^"\\]|\\.)*"|'[^']*')/gi;
/** A quoted value, a quoted key with its colon, or a run of something else. */
const TOKEN = /(?:"(?:[^"\\\n]|\\.)*"|'[^'\n]*'):?|[ \t]+|\w+|[\s\S]/g;

export function changeOf(harness: string, edit: SettingsEdit): FileChange {
  const { path, kind, before, after, backup } = edit;
  const action = before === undefined ? "create" : after === undefined ? "delete" : "edit";
  return defined({ harness, kind, action, path, diff: diffOf(edit), backup });
}

/** Unified, without lines of context: settings hold keys, and an agent may be the one who reads this. */
export function diffOf({ path, kind, before = "", after = "" }: SettingsEdit): string {
  const { hunks } = structuredPatch(path, path, before, after, "", "", { context: 0 });
  return hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => {
      const side = (sign: string): string =>
        lines
          .filter((line) => line.startsWith(sign))
          .map((line) => `${line.slice(1).replace(/\r$/, "")}\n`)
          .join("");
      const [removed, added] = kind === "settings" ? discreet(side("-"), side("+")) : [side("-"), side("+")];
      return [
        `@@ -${oldStart - Number(oldLines === 0)},${oldLines} +${newStart - Number(newLines === 0)},${newLines} @@`,
        ...marked("-", removed),
        ...marked("+", added),
      ];
    })
    .join("\n");
}

function marked(sign: string, text: string): string[] {
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => sign + line);
}

/**
 * A neighbour shows when it gains a comma, and a file on one line shows whole, so values that stay are hidden.
 * So is one that goes, if it is named like a secret.
 */
function discreet(removed: string, added: string): [string, string] {
  if (removed === "" || added === "") return [removed.replace(SECRET, '$1"…"'), added];
  const parts = diffArrays(removed.match(TOKEN) ?? [], added.match(TOKEN) ?? []);
  const without = (other: "added" | "removed"): string =>
    parts
      .filter((part) => !part[other])
      .flatMap((part) =>
        part.added || part.removed
          ? part.value
          : part.value.map((token) => token.replace(/^(["']).*\1$/, '"…"')),
      )
      .join("");
  return [without("added").replace(SECRET, '$1"…"'), without("removed")];
}
