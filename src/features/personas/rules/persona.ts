import { RookeryError } from "../../../core/errors.js";
import { oneLine, quote } from "../../../core/text.js";
import { personaId } from "../../memory/index.js";

export interface Persona {
  /** Also the id of the agent that it is. */
  readonly id: string;
  readonly name: string;
  readonly emoji: string;
  readonly description: string;
  readonly triggers: readonly string[];
  /** All of its file after the front matter. */
  readonly text: string;
}

export const REQUIRED_SECTIONS = ["Context", "Mission", "Instructions", "Guidelines"] as const;
export const USUAL_EMOJI = "🧩";

const FENCE = /^---\s*$/;
const FIELD = /^([\p{L}_][\p{L}\p{N}_ -]{0,200}?)\s*:(?:\s+|$|(?=\S))(.*)$/su;
const COMMA = /[,，、]/;
/** A comma inside quotes parts nothing. */
const TRIGGER = /\s*(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')\s*(?=[,，、]|$)|[^,，、]+/g;
/**
 * Front matter is read line by line, and not as YAML: files from Professor Synapse hold ": " and " #"
 * in their values. YAML's quotes, lists and folded lines are understood too. `file` is for errors.
 */
export function readPersona(source: string, file: string): Persona {
  const lines = source.replace(/^\ufeff/, "").split(/\r\n?|\n/);
  const broken = (index: number, problem: string): RookeryError =>
    new RookeryError(
      "invalid_input",
      `${file}, line ${index + 1}: ${problem}.`,
      "Mend that line. `rookery persona new NAME` writes a file to compare with.",
      {
        details: { file, line: index + 1 },
      },
    );
  const start = Math.max(
    0,
    lines.findIndex((line) => line.trim() !== ""),
  );
  if (!FENCE.test(lines[start]!))
    throw broken(start, "a persona starts with --- and its name, emoji, description and triggers");
  const end = lines.findIndex((line, index) => index > start && FENCE.test(line));
  if (end < 0) throw broken(start, "the front matter that starts here has no closing ---");

  const fields = new Map<string, string[]>();
  let last: string[] | undefined;
  for (const [index, line] of [...lines.entries()].slice(start + 1, end)) {
    if (/^\s*(?:#|$)/.test(line)) continue;
    const [, key, value = ""] = FIELD.exec(line) ?? [];
    if (key !== undefined && fields.has(key.toLowerCase()))
      throw broken(index, `${quote(key)} is given twice`);
    if (key !== undefined)
      fields.set(key.toLowerCase(), (last = /^[>|][+-]?\s*$/.test(value) ? [] : [value.trim()]));
    else if (last && /^(?:\s|- )/.test(line)) last.push(line.trim());
    else throw broken(index, 'it is not of the form "key: value"');
  }
  const field = (key: string): string => unquoted(oneLine(fields.get(key)?.join(" ") ?? ""));
  if (field("name") === "") throw broken(start, 'the front matter has no "name"');
  return {
    id: personaId(field("name")),
    name: field("name"),
    emoji: field("emoji") || USUAL_EMOJI,
    description: field("description"),
    triggers: triggersIn(fields.get("triggers") ?? []),
    text: lines
      .slice(end + 1)
      .join("\n")
      .trim(),
  };
}

/** What `readPersona` reads back as the same. */
export function writePersona({ name, emoji, description, triggers, text }: Omit<Persona, "id">): string {
  const written = (value: string, odd = /^[>|]/): string => {
    const line = oneLine(value);
    return unquoted(line) !== line || odd.test(line) ? JSON.stringify(line) : line;
  };
  const listed = triggers
    .flatMap((trigger) => trigger.split(COMMA))
    .map((trigger) => written(trigger, /^[->|["']/))
    .join(", ");
  const fields = [
    `name: ${written(name)}`,
    `emoji: ${written(emoji)}`,
    `description: ${written(description)}`,
    `triggers: ${listed}`,
  ];
  return `---\n${fields.map((line) => line.trimEnd()).join("\n")}\n---\n\n${text.trim()}\n`;
}

/** The lines under a heading of the second level, in any letter case. Nothing if there is no such heading. */
export function sectionOf(text: string, title: string): string[] | undefined {
  const lines = text.split(/\r?\n/);
  const [start, end] = boundsOf(lines, title) ?? [];
  return start === undefined ? undefined : lines.slice(start + 1, end);
}

export function boundsOf(source: readonly string[], title: string): [start: number, end: number] | undefined {
  const lines = withoutCode(source);
  const start = lines.findIndex((line) =>
    /^##\s+\W*(.*)/.exec(line)?.[1]?.toLowerCase().startsWith(title.toLowerCase()),
  );
  const end = lines.findIndex((line, index) => index > start && /^##?\s/.test(line));
  return start < 0 ? undefined : [start, end < 0 ? lines.length : end];
}

/** Blanks fenced code, where a comment or an example would pass for a heading. An unclosed fence hides nothing. */
export function withoutCode(source: readonly string[]): string[] {
  const lines = [...source];
  let open: { at: number; mark: string } | undefined;
  for (const [at, line] of source.entries()) {
    const [, mark, rest] = /^ {0,3}(`{3,}(?!.*`)|~{3,})(.*)/.exec(line) ?? [];
    if (mark && !open) open = { at, mark };
    else if (open && mark?.startsWith(open.mark) && !rest?.trim()) {
      lines.fill("", open.at, at);
      open = undefined;
    }
  }
  return lines;
}

function triggersIn(lines: readonly string[]): string[] {
  const joined = lines
    .map((line) => line.replace(/^- /, ""))
    .filter(Boolean)
    .join(",");
  const isOneValue = COMMA.test(joined) && !lines.some((line) => line.startsWith("- "));
  const all = (isOneValue ? unquoted(joined) : joined).replace(/^\[(.*)\]$/, "$1");
  return [...new Set(all.match(TRIGGER)?.map((trigger) => unquoted(oneLine(trigger))))].filter(Boolean);
}

function unquoted(value: string): string {
  if (/^'(?:[^']|'')*'$/.test(value)) return value.slice(1, -1).replaceAll("''", "'");
  return /^"(?:[^"\\]|\\.)*"$/.test(value) ? value.slice(1, -1).replace(/\\(["\\])/g, "$1") : value;
}
