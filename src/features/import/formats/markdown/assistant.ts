import { writePersona } from "../../../personas/index.js";
import type { Entry } from "../entry.js";
import { textOfLines } from "./lines.js";
import type { Note } from "./note.js";

// What OpenClaw, Hermes and Letta have in common: a file on who the agent is, and one on the user.

const LABELLED = /^(?:[-*+] +)?(?:\*\*)?(\p{L}[\p{L} ]{0,30})(?::\*\*|\*\*:|:) +(\S.*)$/u;
/** A template's hint, such as _(optional)_. */
const UNFILLED = /^[_*]*\(.*\)[_*]*$/;
/** The profile starts every brief, so it takes only these. */
const PROFILE_KEYS = new Map([
  ...["name", "role", "preferences", "focus", "pronouns", "timezone"].map((key) => [key, key] as const),
  ["time zone", "timezone"],
  ["what to call them", "called"],
]);

/** A line such as "- **Name:** Ada", with its label in lower case. */
export function labelled(line: string): { label: string; value?: string } | undefined {
  const [, label, value] = LABELLED.exec(line.trim()) ?? [];
  return label === undefined
    ? undefined
    : { label: label.trim().toLowerCase(), value: UNFILLED.test(value!) ? undefined : value };
}

export function profileIn({ file, lines }: Pick<Note, "file" | "lines">): Entry[] {
  const entries = new Map<string, Entry>();
  for (const { text, prose, number } of lines) {
    const { label = "", value } = (labelled(prose) && labelled(text)) ?? {};
    const key = PROFILE_KEYS.get(label);
    // The file goes on to name other people.
    if (key && value && !entries.has(key))
      entries.set(key, { type: "profile", place: `${file.name}, line ${number}`, key, value });
  }
  return [...entries.values()];
}

/** None if the notes are empty. */
export function personaOf(
  notes: readonly Note[],
  tool: string,
  { name, emoji = "" }: { name: string; emoji?: string },
): Entry[] {
  if (notes.every(({ lines }) => textOfLines(lines) === "")) return [];
  const text = notes.map(({ body }) => body.trim()).join("\n\n");
  const source = writePersona({ name, emoji, description: `The agent from ${tool}`, triggers: [], text });
  return [{ type: "persona", place: notes[0]!.file.name, source }];
}
