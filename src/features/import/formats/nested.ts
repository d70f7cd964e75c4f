import { hasCode } from "../../../core/errors.js";
import type { Importer } from "./entry.js";
import { isHidden } from "./markdown/folders.js";
import { isNote } from "./markdown/note.js";
import type { Source } from "./source.js";

const MOST_TRIED = 40;
const MOST_NAMED = 5;
const DEEPEST = 3;

/** A sentence for each part of a source that is in a format of its own, for a user who has named the folder above. */
export async function formatsWithin(
  formats: readonly Importer[],
  source: Source,
  besides?: Importer,
): Promise<string[]> {
  const found: { name: string; format: string }[] = [];
  for (const { name, part } of source.only ? [] : partsOf(source)) {
    if (found.length === MOST_NAMED || found.some((above) => name.startsWith(`${above.name}/`))) continue;
    for (const importer of formats.filter((one) => one !== besides && (part.only ?? !one.general))) {
      const fits = await importer.recognises(part).catch((error: unknown) => {
        if (!hasCode(error, "invalid_input")) throw error;
      });
      if (fits && found.push({ name, format: importer.name })) break;
    }
  }
  return found.map(({ name, format }) => `${name} is in the format ${format}, so import it by its own path.`);
}

/** The shallowest folders, then the first files that are no notes. */
function* partsOf({ path, files }: Source): Generator<{ name: string; part: Source }> {
  const folders = new Set<string>();
  for (let depth = 1; depth <= DEEPEST; depth += 1)
    for (const { name } of files) {
      const steps = name.split("/", depth + 1);
      if (steps.length > depth && folders.size < MOST_TRIED) folders.add(steps.slice(0, depth).join("/"));
    }
  for (const name of folders) {
    const inner = files
      .filter((file) => file.name.startsWith(`${name}/`))
      .map((file) => ({ ...file, name: file.name.slice(name.length + 1) }));
    const file: Source["file"] = (wanted) =>
      inner.find((one) => one.name.toLowerCase() === wanted.toLowerCase());
    yield { name, part: { path: `${path}/${name}`, files: inner, file } };
  }
  const others = files.filter((file) => !isNote(file) && !isHidden(file.name));
  for (const only of others.slice(0, MOST_TRIED))
    yield {
      name: only.name,
      part: { path: `${path}/${only.name}`, only, files: [only], file: () => undefined },
    };
}
