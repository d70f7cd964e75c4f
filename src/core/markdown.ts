import { oneLine, printable } from "./text.js";

// Stored text in a Markdown file, where it must stay text.

/** On one line, and with no way to open a tag, a link, an image or a code span. */
export function plain(text: string): string {
  return oneLine(text).replace(/[\\<[`]/g, "\\$&");
}

/** As an indented block, in which Markdown means nothing. */
export function block(text: string): string {
  return printable(text)
    .trim()
    .replace(/^(?=.)/gm, "    ");
}
