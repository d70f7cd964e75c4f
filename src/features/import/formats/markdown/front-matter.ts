import { LIMITS } from "../../../../core/limits.js";
import { isPlainObject, textsIn } from "../../../../core/objects.js";

/** By name in lower case. Every value is text, or a list or map of texts. */
export type Properties = ReadonlyMap<string, unknown>;

export interface Parted {
  readonly properties: Properties;
  readonly body: string;
  /** The number of the body's first line. */
  readonly line: number;
}

const OPENING = /^\s*---[ \t]*\n/;
const CLOSING = /^(?:---|\.\.\.)[ \t]*$/m;
const FIELD = /^( {0,4}[\p{L}_][\p{L}\p{N}_ -]{0,80}:[ \t]+|[ \t]*- +(?=#|\[\[))(\S.*)$/gmu;
const IS_YAML = /^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|\[(?![[#]).*\]|\{(?!\{).*\}|\[)\s*$/;
const MISREAD = /: | #|:$|^[-#@`*%!&"'[{]/;

/** What is no map in YAML stays in the body, so nothing of it is lost. */
export async function parted(text: string): Promise<Parted> {
  const start = OPENING.exec(text)?.[0].length;
  const closing = start === undefined ? null : CLOSING.exec(text.slice(start, start + LIMITS.pages.bytes));
  const fields = closing && (await mapIn(text.slice(start, start! + closing.index)));
  if (!closing || !fields) return { properties: new Map(), body: text, line: 1 };
  const end = start! + closing.index + closing[0].length + 1;
  const { metadata, ...others } = fields;
  // Claude Code writes some fields at the top level or under `metadata`, by its version.
  const all = isPlainObject(metadata) ? { ...metadata, ...others } : fields;
  return {
    properties: new Map(Object.entries(all).map(([name, value]) => [name.toLowerCase(), value])),
    body: text.slice(end),
    line: text.slice(0, end).split("\n").length,
  };
}

async function mapIn(yaml: string): Promise<Record<string, unknown> | undefined> {
  const { parseYaml } = await import("../libraries.js");
  // People and models leave values such as "Fix: see #12" and [[Note]] unquoted, and mean them as text.
  const quoted = yaml
    .replaceAll("\u00a0", " ")
    .replace(FIELD, (line, lead: string, value: string) =>
      MISREAD.test(value.trim()) && !IS_YAML.test(value) ? lead + JSON.stringify(value.trim()) : line,
    );
  try {
    const options = { schema: "failsafe", uniqueKeys: false, logLevel: "error", maxAliasCount: 0 } as const;
    const value: unknown = yaml.trim() === "" ? {} : parseYaml(quoted, options);
    return isPlainObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function valuesOf(properties: Properties, ...names: string[]): string[] {
  return names
    .flatMap((name) => textsIn(properties.get(name)))
    .map((value) => value.trim())
    .filter((value) => !["", "null", "~"].includes(value));
}

/** A list, or one text with commas or spaces between them, with or without their #. */
export function tagsOf(properties: Properties): string[] {
  return ["tags", "tag"]
    .flatMap((name) => {
      const values = valuesOf(properties, name);
      return typeof properties.get(name) === "string"
        ? values.flatMap((value) => value.split(value.includes(",") ? "," : /\s+/))
        : values;
    })
    .map((tag) => tag.trim().replace(/^#/, ""));
}

/** As lines of text, for the properties that no field of a memory takes. */
export function spelledOut(properties: Properties, except: readonly string[]): string {
  const spelled = (value: unknown, name: string): string =>
    isPlainObject(value) || (Array.isArray(value) && value.some(isPlainObject))
      ? JSON.stringify(value)
      : valuesOf(properties, name).join(", ");
  return [...properties]
    .filter(([name]) => !except.includes(name) && valuesOf(properties, name).length > 0)
    .map(([name, value]) => `${name}: ${spelled(value, name)}`)
    .join("\n");
}
