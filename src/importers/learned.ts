import { messageOf, RookeryError } from "../core/errors.js";
import { isPlainObject } from "../core/objects.js";
import type { Importer } from "./entry.js";

const VERSION = 1;

/** The file in which a packed skill hands back what it has learned. */
export const learned: Importer = {
  name: "learned",
  read(text, file) {
    if (!/"rookery"\s*:\s*"learned"/i.test(text)) return undefined;
    const unreadable = (problem: string): RookeryError =>
      new RookeryError(
        "invalid_input",
        `${file} cannot be read: ${problem}.`,
        "Ask for the file again, whole and in the form that the skill shows.",
      );
    let value: unknown;
    try {
      // People save a chat's answer with the code fence and the words around it.
      value = JSON.parse(/^```\w*\r?\n(\s*\{.*?\})\s*^```/ms.exec(text)?.[1] ?? text.replace(/^\ufeff/, ""));
    } catch (error) {
      throw unreadable(`it is not JSON (${messageOf(error)})`);
    }
    const {
      version = VERSION,
      memories = [],
      personas = [],
    } = isPlainObject(value) ? value : { memories: null };
    if (Number(version) !== VERSION)
      throw unreadable(`it is of version ${JSON.stringify(version)}, and this release knows ${VERSION}`);
    if (!Array.isArray(memories) || !Array.isArray(personas))
      throw unreadable('"memories" and "personas" must be lists');
    return [
      ...personas.map((source: unknown, index) => ({
        type: "persona" as const,
        place: `persona ${index + 1}`,
        source,
      })),
      ...memories.map((given: unknown, index) => {
        const fields = typeof given === "string" ? { text: given } : given;
        const key = isPlainObject(fields)
          ? [String(fields.text).trim().replace(/\s+/g, " "), fields.persona ?? null]
          : index;
        return { type: "memory" as const, place: `memory ${index + 1}`, key, fields };
      }),
    ];
  },
};
