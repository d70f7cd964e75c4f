import { isPlainObject } from "../../../../core/objects.js";
import { withoutControls } from "../../../../core/secrets/controls.js";
import { withoutPrivate } from "../../../../core/secrets/private.js";
import { clip, oneLine } from "../../../../core/text.js";
import type { Entry, Importer } from "../entry.js";
import { orUnreadable, startOf } from "../files.js";
import { jsonItems } from "../json-items.js";
import type { Source, SourceFile } from "../source.js";
import { ignored, labelOf, type Row, unreadable } from "../values.js";

// What the exports of chat sites share: lists of conversations, each a tree of messages.

export interface ExportFormat {
  readonly name: string;
  readonly places: readonly string[];
  /** Found near the start of a list of its conversations. */
  readonly mark: RegExp;
  entriesOf(conversation: Row, place: string): Iterable<Entry>;
  /** The entries of another file of the export, if it has any. */
  beside?(file: SourceFile, source: Source): AsyncIterable<Entry> | undefined;
}

export const ABANDONED = "A message that was edited or regenerated away is left out.";
const USUAL_NAME = /(?:^|\/)conversations[^/]*\.json(?:\.gz|\.zst)?$/i;
const MOST_SNIFFED = 50;
const LONGEST_TITLE = 200;

export function chatExport(format: ExportFormat): Importer {
  async function isList(file: SourceFile, { only }: Source): Promise<boolean> {
    if (file !== only && !/\.json(?:\.gz|\.zst)?$/i.test(file.name)) return false;
    const start = await startOf(file);
    return /^\s*\[\s*\{/.test(start) && format.mark.test(start);
  }
  async function recognises(source: Source): Promise<boolean> {
    const atTop = source.files.filter(({ name }) => /^[^/]*\.json$/i.test(name) || source.only);
    for (const file of [...source.files.filter(({ name }) => USUAL_NAME.test(name)), ...atTop].slice(
      0,
      MOST_SNIFFED,
    ))
      if (await isList(file, source)) return true;
    return false;
  }
  async function* entriesIn(file: SourceFile): AsyncGenerator<Entry> {
    let number = 0;
    for await (const item of jsonItems(file, "verbatim")) {
      const place = `${file.name}, conversation ${++number}`;
      const entries = isPlainObject(item)
        ? [...format.entriesOf(item, place)]
        : [unreadable(place, "It is not an object.")];
      yield* entries.length > 0 ? entries : [ignored(place, "The conversation is empty.")];
    }
  }
  return {
    name: format.name,
    places: format.places,
    recognises,
    async *read(source) {
      for (const file of source.files) {
        const holdsSome = USUAL_NAME.test(file.name) || (await isList(file, source));
        const entries = holdsSome ? entriesIn(file) : format.beside?.(file, source);
        if (entries) yield* orUnreadable(file, entries);
        else if (/(?:^|\/)conversations[^/]*\.zip$/i.test(file.name))
          yield unreadable(file.name, "It is a zip. Import it by its own path.");
        else yield ignored(file.name, "The file holds no conversations.");
      }
    },
  };
}

/** The ids from the first message to `last`. */
export function branchTo(last: unknown, parents: ReadonlyMap<unknown, unknown>): Set<unknown> {
  const upwards = new Set<unknown>();
  for (let id = last; parents.has(id) && !upwards.has(id); id = parents.get(id)) upwards.add(id);
  return new Set([...upwards].toReversed());
}

export function titleOf(value: unknown): string | undefined {
  const title = labelOf(value);
  return title && clip(oneLine(withoutPrivate(withoutControls(title))), LONGEST_TITLE);
}
