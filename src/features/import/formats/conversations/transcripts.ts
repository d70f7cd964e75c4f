import type { Entry, Importer } from "../entry.js";
import { jsonLines, orUnreadable, startOf } from "../files.js";
import { plainName, type Source, type SourceFile } from "../source.js";
import { ignored, unreadable } from "../values.js";

// What the harnesses' transcripts share: a file for each conversation, somewhere among other files.

export interface TranscriptFormat {
  readonly name: string;
  readonly title: string;
  readonly places: readonly string[];
  /** The names that a transcript may have in a folder, beside those of JSON Lines. */
  readonly alsoNamed?: RegExp;
  /** From a file's start, in which even the first line may be cut short. */
  isOne(start: string): boolean;
  entriesIn(file: SourceFile, source: Source): AsyncIterable<Entry>;
}

const JSON_LINES = /\.jsonl$/i;
const TOOL_OUTPUT = /(?:^|\/)tool[-_](?:results|outputs?)\//;
const MOST_SNIFFED = 200;

export function transcripts(format: TranscriptFormat): Importer {
  const { name, title, places, alsoNamed } = format;
  const mayBeOne = (file: SourceFile, { only }: Source): boolean =>
    file === only ||
    ((JSON_LINES.test(plainName(file)) || alsoNamed?.test(file.name) === true) &&
      !TOOL_OUTPUT.test(file.name));
  async function isOne(file: SourceFile): Promise<boolean> {
    const start = await startOf(file);
    // A note may quote a transcript.
    return (/^\s*\{/.test(start) || JSON_LINES.test(plainName(file))) && format.isOne(start);
  }
  async function* entriesIn(file: SourceFile, source: Source): AsyncGenerator<Entry> {
    const other = ignored(file.name, `The file is not a transcript of ${title}.`);
    if (/(?:^|\/)memory\/.*\.md$/i.test(file.name))
      yield ignored(file.name, "The file is a note. Its `memory` folder can be imported by itself.");
    else if (!mayBeOne(file, source)) yield other;
    else if (await isOne(file)) yield* format.entriesIn(file, source);
    else
      yield (await isBroken(file))
        ? unreadable(file.name, "It does not start with a whole line of JSON.")
        : other;
  }
  return {
    name,
    places,
    async recognises(source, isNamed) {
      const candidates = source.files.filter((file) => mayBeOne(file, source));
      for (const file of candidates.slice(0, isNamed ? undefined : MOST_SNIFFED))
        if (await isOne(file)) return true;
      return false;
    },
    async *read(source) {
      // Oldest first, so that what a fork repeats goes to the conversation in which it was said.
      const files = source.files.toSorted((a, b) => Date.parse(a.modifiedAt) - Date.parse(b.modifiedAt));
      for (const file of files) yield* orUnreadable(file, entriesIn(file, source));
    },
  };
}

async function isBroken(file: SourceFile): Promise<boolean> {
  for await (const { problem } of jsonLines(file)) return problem !== undefined;
  return false;
}
