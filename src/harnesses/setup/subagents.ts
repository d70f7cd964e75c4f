import { dirname, join } from "node:path";
import { hasCode } from "../../core/errors.js";
import type { WholePersona } from "../../features/personas/operations.js";
import { asciiName } from "../../features/personas/rules/pack-files.js";
import { applyEdits } from "./apply.js";
import { fingerprint } from "./copies.js";
import type { Draft, SettingsEdit } from "./draft.js";
import { readText, realPath } from "./files.js";
import type { Subagent } from "./parts.js";

export interface Exported {
  readonly harness: string;
  readonly file: string;
  /** `kept`: a file that someone else wrote or changed is in its place. */
  readonly action: "written" | "unchanged" | "removed" | "kept";
}

/** Makes a harness's exported files those of `personas`. With none, it removes them. */
export function exportSubagents(
  { harness, description, manifest, installation }: Draft,
  personas: readonly WholePersona[],
): Exported[] {
  if (!description.subagents) return [];
  const { extension, write } = description.subagents;
  const folder = join(realPath(description.home), "agents");
  const wanted = new Map<string, string | undefined>();
  for (const path of Object.keys(manifest.copies))
    if (dirname(path) === realPath(folder)) wanted.set(path, undefined);
  for (const subagent of personas.map(subagentOf))
    wanted.set(realPath(join(folder, `${subagent.name}.${extension}`)), write(subagent));

  const edits: SettingsEdit[] = [];
  const results = [...wanted].map(([file, after]): Exported => {
    const before = textAt(file);
    if (
      before === null ||
      (before !== undefined && before !== after && manifest.copies[file] !== fingerprint(before))
    )
      return { harness, file, action: "kept" };
    edits.push({ path: file, kind: "skill", before, after });
    return {
      harness,
      file,
      action: after === undefined ? "removed" : before === after ? "unchanged" : "written",
    };
  });
  applyEdits(edits, installation.home);
  return results;
}

/** Null for what cannot be read as text, which is then no file of ours. */
function textAt(file: string): string | undefined | null {
  try {
    return readText(file);
  } catch (error) {
    if (hasCode(error, "invalid_input")) return null;
    throw error;
  }
}

/** The file tells the subagent to fetch what the persona has learned, so that it never needs writing again. */
function subagentOf({ id, name, description, triggers, text, file }: WholePersona): Subagent {
  const first = `Before you start, summon "${id}" with Rookery's expert tool or its summon command, with the task as the query, to get what you have learned. Save what you learn there too. Paths below start at the folder of ${file}.`;
  return {
    name: asciiName(id),
    description: [
      description.replace(/\.$/, "") || name,
      triggers.length > 0 && `Use for: ${triggers.join(", ")}.`,
    ]
      .filter(Boolean)
      .join(". "),
    prompt: `${first}\n\n${text}`,
  };
}
