import { messageOf, RookeryError } from "../../../core/errors.js";
import { isPlainObject } from "../../../core/objects.js";
import { normalized, quote } from "../../../core/text.js";
import { personaId } from "../../memory/index.js";
import type { Entry, Importer } from "./entry.js";
import { startOf, textOf } from "./files.js";

const VERSION = 1;
const MARK = /"rookery"\s*:\s*"\s*learned\s*"/i;
const FENCE = /^[ \t]*(?:`{3,}|~{3,}).*$/m;

/** The file in which a packed skill hands back what it has learned. */
export const learned: Importer = {
  name: "learned",
  openToAgents: true,
  mayRepeat: true,
  recognises: async ({ only }) => only !== undefined && blocksIn(await startOf(only)).length > 0,
  async *read({ only, path }) {
    const blocks = only ? blocksIn(await textOf(only)) : [];
    yield* blocks.flatMap((block, index) =>
      entriesIn(block, path, blocks.length > 1 ? `block ${index + 1}, ` : ""),
    );
  },
};

/** People save a chat's answers with the code fences and the words around them. */
function blocksIn(text: string): string[] {
  const parts = text.trim().split(FENCE);
  return parts.filter((part) => MARK.test(part) && (parts.length === 1 || /^\s*\{/.test(part)));
}

function entriesIn(block: string, file: string, within: string): Entry[] {
  const unreadable = (problem: string): RookeryError =>
    new RookeryError(
      "invalid_input",
      `${file} cannot be read: ${within}${problem}.`,
      "Ask for the file again, whole and in the form that the skill shows.",
    );
  let value: unknown;
  try {
    value = JSON.parse(block);
  } catch (error) {
    throw unreadable(`it is not JSON (${messageOf(error)})`);
  }
  if (!isPlainObject(value)) throw unreadable("it is not one object");
  const { rookery: _, version = VERSION, memories: said, personas: made, ...others } = value;
  const [memories, personas] = [said ?? [], made ?? []];
  if (Number(version) !== VERSION)
    throw unreadable(`it is of version ${JSON.stringify(version)}, and this release knows ${VERSION}`);
  if (!Array.isArray(memories) || !Array.isArray(personas))
    throw unreadable('"memories" and "personas" must be lists');
  return [
    ...Object.keys(others).map(
      (name): Entry => ({
        type: "unreadable",
        place: within + quote(name),
        problem: 'Only "memories" and "personas" are read.',
      }),
    ),
    ...personas.map(
      (source: unknown, index): Entry => ({
        type: "persona",
        place: `${within}persona ${index + 1}`,
        source,
      }),
    ),
    ...memories.map((given: unknown, index): Entry => {
      const fields = typeof given === "string" ? { text: given } : given;
      return { type: "memory", place: `${within}memory ${index + 1}`, key: keyOf(fields), fields };
    }),
  ];
}

/** Settings share texts like "on", and a key can come back to an earlier value on a later day. */
function keyOf(fields: unknown): unknown {
  const { text, persona, key, at } = isPlainObject(fields) ? fields : {};
  return [
    normalized(String(text).trim().replace(/\s+/g, " ")),
    typeof persona === "string" ? personaId(persona) : null,
    ...(key ? [key, at ?? null] : []),
  ];
}
