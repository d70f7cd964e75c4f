import { digest } from "../../../../core/digest.js";

// What `export --format markdown` and the reader of its notes agree on.

/** A note's first property, whose value is the version of this form and a digest of all that follows. */
export const SEAL = "rookery";
export const SEAL_VERSION = "v1";

/** Where the notes of each type lie. Turns are apart, since there may be very many. */
export const FOLDERS = {
  memory: "Memories",
  turn: "Conversations",
  todo: "Todos",
  memo: "Memos",
  kudos: "Kudos",
  council: "Councils",
  reservation: "Reservations",
} as const;

/** An editor that rewrites the front matter may drop or change the quotes. */
const START = new RegExp(
  `^\\ufeff?---\\r?\\n${SEAL}: ["']?${SEAL_VERSION}-(\\w+)["']?\\r?\\n(?=id: ["']?(\\w+))`,
);

/** `rest` is the note from its `id` on. */
export function sealed(rest: string): string {
  return `---\n${SEAL}: ${SEAL_VERSION}-${digestOf(rest)}\n${rest}`;
}

/** The id of the record that a note is of. Its start is enough. */
export function sealedId(text: string): string | undefined {
  return START.exec(text)?.[2];
}

/** It is an exported note, and nobody has edited it. */
export function isIntact(text: string): boolean {
  const start = START.exec(text);
  return start !== null && start[1] === digestOf(text.slice(start[0].length));
}

/** Git may change line endings, which is no edit. */
function digestOf(text: string): string {
  return digest(text.replaceAll("\r", ""));
}
