import { LIMITS } from "../../../../core/limits.js";
import { startOf, verbatimTextOf } from "../files.js";
import { type OpenSource, plainName, type SourceFile } from "../source.js";
import { roleOf } from "../tables/columns.js";
import { headerIn } from "../tables/table.js";
import { type Block, blocksIn } from "./blocks.js";

// People save a chat's answer whole: a table or JSON in a code fence, with words before and after it.

export const AROUND = "It is outside the code fence that holds the data.";

const JSON_LANGUAGES = ["json", "jsonl", "ndjson", "jsonlines"];
const TABLE_LANGUAGES = ["csv", "tsv"];
const PLAIN_LANGUAGES = ["", "text", "txt", "plaintext", "markdown", "md"];
const DATA_NAME = /\.(?:csv|tsv|tab|jsonl|ndjson|json)$/i;
const NOTE_NAME = /\.(?:md|markdown|mdx)$/i;
/** With more words than this around a table, or with a heading, a Markdown file is a note that quotes one. */
const MOST_CHATTER = 500;

interface Pasted {
  readonly files: SourceFile[];
  readonly hasMore: boolean;
}

/** A source of one pasted answer, as the data in it. Any other source stays as it is. */
export async function withoutChat(
  source: OpenSource,
  textColumn?: string,
  isTable = false,
): Promise<OpenSource> {
  const { only } = source;
  const pasted = only && (await pastedIn(only, textColumn, isTable));
  if (!pasted) return source;
  const { files, hasMore } = pasted;
  return {
    ...source,
    only: files.length === 1 ? files[0] : undefined,
    files,
    file: (name) => (source.file(name) === only ? files[0] : source.file(name)),
    passedOver: hasMore ? [{ place: only.name, reason: AROUND }] : [],
  };
}

/** A file for each table or JSON value in its fences. Nothing if it has none, or is itself data that quotes one. */
export async function pastedIn(
  file: SourceFile,
  textColumn?: string,
  isTable = false,
): Promise<Pasted | undefined> {
  const start = await startOf(file);
  const isJson = /^\s*(?:\{\s*"|\[\s*[{"])/.test(start);
  if (
    isJson ||
    file.size > LIMITS.import.wholeBytes ||
    start.includes("\0") ||
    blocksIn(start).blocks.length === 0
  )
    return undefined;
  const { blocks, prose } = blocksIn(await verbatimTextOf(file));
  const isNote = NOTE_NAME.test(plainName(file)) && !isTable;
  const chatter = prose.join("\n").trim();
  if (isNote && (chatter.length > MOST_CHATTER || /^(?:---|#{1,6} )/m.test(chatter))) return undefined;

  const found: { ending: string; text: string }[] = [];
  let hasMore = chatter !== "";
  for (const block of blocks) {
    const { ending, hasText } = await kindOf(block, textColumn);
    const last = found.at(-1);
    // A long answer goes on in a second fence, and a table then has no header.
    if (last && last.ending === ending && (ending === "jsonl" || (ending === "csv" && !hasText)))
      last.text += `\n${block.text}`;
    else if (ending !== undefined && (hasText || !isNote)) found.push({ ending, text: block.text });
    else hasMore = true;
  }
  if (found.length === 0) return undefined;
  const name = plainName(file);
  const files = found.map(({ ending, text }, index): SourceFile => {
    const bytes = Buffer.from(`${text}\n`);
    return {
      name: found.length === 1 && DATA_NAME.test(name) ? name : `${name} (block ${index + 1}).${ending}`,
      size: bytes.length,
      modifiedAt: file.modifiedAt,
      async *bytes() {
        yield bytes;
      },
      database: async () => undefined,
    };
  });
  return { files, hasMore };
}

/** With no ending, it is no data, such as a command. */
async function kindOf(
  { language, text }: Block,
  textColumn?: string,
): Promise<{ ending?: string; hasText?: boolean }> {
  if (![...JSON_LANGUAGES, ...TABLE_LANGUAGES, ...PLAIN_LANGUAGES].includes(language) || text.trim() === "")
    return {};
  if (/^\s*(?:\{\s*["}]|\[\s*[{"\]])/.test(text)) {
    const names = [...text.slice(0, 2000).matchAll(/"([^"\n]{1,40})"\s*:/g)].map(([, name]) => name!);
    const isRows = !/^\s*\{\s*\n/.test(text);
    const hasText = isRows && names.some((name) => roleOf(name, textColumn)?.role === "text");
    return { ending: isRows && text.trimStart().startsWith("{") ? "jsonl" : "json", hasText };
  }
  const { hasText } = await headerIn(text.slice(0, 64 * 1024), textColumn);
  return hasText || TABLE_LANGUAGES.includes(language) ? { ending: "csv", hasText } : {};
}
