import { indentAt, lineBreakOf, lineEnd, lineStart, type Span, splice } from "./format.js";

/** Items between brackets, with commas: JSON's containers, YAML's flow style and TOML's inline tables. */
export interface Brackets {
  /** With both brackets. */
  readonly span: Span;
  readonly items: readonly Span[];
}

/** Between two items there is nothing else but white space. */
const COMMENT_OR_COMMA = /\/\/.*|#.*|\/\*[\s\S]*?\*\/|,/g;

function commaIn(text: string, [start, end]: Span): Span | undefined {
  const comma = [...text.slice(start, end).matchAll(COMMENT_OR_COMMA)].find(([found]) => found === ",");
  return comma && [start + comma.index, start + comma.index + 1];
}

/**
 * Adds an item, laid out like the last one. `write` gets its indent, or nothing if it shares a line.
 * With `step`, empty brackets open into lines.
 */
export function appendItem(
  text: string,
  { span, items }: Brackets,
  write: (indent?: string) => string,
  step?: string,
): string {
  const last = items.at(-1);
  const tail: Span = [last?.[1] ?? span[0] + 1, span[1] - 1];
  // After any comment, which so stays with the item that it is about.
  const at = tail[0] + text.slice(...tail).trimEnd().length;
  const closesBelow = text.slice(at, tail[1]).includes("\n");
  const [lineBreak, outer] = [lineBreakOf(text), indentAt(text, span[0])];
  if (!last) {
    if (step === undefined && !closesBelow) return splice(text, [at, at], write());
    const indent = outer + (step ?? "  ");
    return splice(
      text,
      [at, at],
      lineBreak + indent + write(indent) + (closesBelow ? "" : lineBreak + outer),
    );
  }
  const ownLine = closesBelow || text.slice(lineStart(text, last[0]), last[0]).trim() === "";
  const indent = indentAt(text, last[0]);
  const item = ownLine ? lineBreak + indent + write(indent) : ` ${write()}`;
  if (commaIn(text, tail)) return splice(text, [at, at], `${item},`);
  return splice(splice(text, [at, at], item), [last[1], last[1]], ",");
}

export function removeItem(text: string, { span, items }: Brackets, index: number): string {
  const [start, end] = items[index]!;
  const before: Span = [items[index - 1]?.[1] ?? span[0] + 1, start];
  const ownComma = commaIn(text, [end, items[index + 1]?.[0] ?? span[1] - 1]);
  const rest = ownComma ? splice(text, ownComma) : text;
  const gap = text.slice(...before).trimEnd();
  // What follows on the item's line must not move up into a comment.
  const keepsLine = /(?:\/\/|#).*$/.test(gap) && rest.slice(end, lineEnd(rest, end)).trim() !== "";
  const from =
    keepsLine && text.slice(before[0] + gap.length, start).includes("\n") ? start : before[0] + gap.length;
  const without = splice(rest, [from, end]);
  const earlierComma = ownComma ? undefined : commaIn(text, before);
  return earlierComma ? splice(without, earlierComma) : without;
}
