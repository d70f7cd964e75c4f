import { shortId } from "../../core/ids.js";
import { sameJson } from "../../core/objects.js";
import { normalized } from "../../core/text.js";
import { FOLDERS, piecesWithin, sealed } from "../import/index.js";
import { COLUMNS, type ColumnValue, flattened } from "./columns.js";
import type { ExportedRecord, Mention } from "./records.js";

/** Well under the 255 that a file's name may have, also where a disk stores accents apart. */
const LABEL_BYTES = 80;
/** What Obsidian would load from elsewhere, hide or run: images, HTML, comments, and the code of plugins. */
const ACTIVE = /!\[(?!\[)|<[a-z!/?]|%%|`\$?=|(?:```|~~~)\s*(?:dataview|datacore|query|tasks|base)/i;
/** YAML forbids these, or a reader takes them for line breaks and spaces. */
const NOT_IN_YAML = /[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]/g;

/**
 * From the export's top, without `.md`. The label keeps only what every system and a wiki link allow, and
 * the id after it tells notes apart in any letter case. With no dot in it, no name is a device's on Windows.
 */
export function notePath({ id, type, label }: Mention, ending = shortId(id)): string {
  const words = normalized(label).replace(/[^\p{L}\p{M}\p{N}'(),&+_-]+/gu, " ");
  const [start] = piecesWithin(words.replace(/^[^\p{L}\p{N}]+/u, ""), LABEL_BYTES);
  return `${FOLDERS[type]}/${start ? `${start} ` : ""}${ending}`;
}

export async function noteOf(item: ExportedRecord): Promise<string> {
  const { stringifyYaml } = await import("./libraries.js");
  const { text = "", ...fields } = flattened(item);
  // As the file will hold it: UTF-8 has no half of a surrogate pair.
  const body = Buffer.from(String(text)).toString();
  const [storedTags, to] = [[fields.tags ?? []].flat(), [fields.to ?? []].flat()];
  const tags = storedTags.map((tag) => tag.replace(/[^\p{L}\p{M}\p{N}_/-]+/gu, "-"));
  const fenced = ACTIVE.test(body);
  const values: Record<string, ColumnValue> = { ...fields, tags, to: to.length === 1 ? to[0] : to };
  const properties: Record<string, ColumnValue> = Object.fromEntries(
    COLUMNS.map((name) => [name, values[name]]),
  );
  if (!sameJson(tags, storedTags)) properties.storedTags = storedTags;
  for (const [name, others] of Object.entries(item.related))
    properties[name] = others.map((other) => `[[${notePath(other)}]]`);
  const given = Object.entries(properties).filter(([, value]) => value?.length);
  // Every value is quoted and on one line, so none can end the front matter or be read as a number.
  const yaml = stringifyYaml(
    { ...Object.fromEntries(given), ...(fenced && { fenced }) },
    { defaultStringType: "QUOTE_DOUBLE", defaultKeyType: "PLAIN", doubleQuotedAsJSON: true, lineWidth: 0 },
  ).replace(NOT_IN_YAML, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return sealed(`${yaml}---\n${body && `\n${fenced ? inFence(body) : body}\n`}`);
}

function inFence(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}
