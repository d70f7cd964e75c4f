export type SettingsKey = string | number;
export type Path = readonly SettingsKey[];
export type Span = readonly [start: number, end: number];

/**
 * Edits one syntax by splicing text, so that every other byte stays. A library's parser gives the
 * positions; none of their writers can take an addition out again without reformatting its neighbours.
 * An edit may throw or go wrong on an unusual layout: `Settings` checks each result.
 */
export interface Format {
  readonly name: string;
  parse(text: string): unknown;
  /** Adds a last member to the container at `parent`, which exists. */
  add(text: string, parent: Path, key: SettingsKey, value: unknown): string;
  replace(text: string, path: Path, value: unknown): string;
  remove(text: string, path: Path): string;
  /** Where the value at `path` is written, if that is in one place. */
  locate(text: string, path: Path): Span | undefined;
}

export function splice(text: string, [start, end]: Span, inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

export function lineBreakOf(text: string): string {
  return /\r?\n/.exec(text)?.[0] ?? "\n";
}

export function lineStart(text: string, at: number): number {
  return at === 0 ? 0 : text.lastIndexOf("\n", at - 1) + 1;
}

/** Just before the line's break. */
export function lineEnd(text: string, at: number): number {
  return at + text.slice(at).search(/\r?\n|$/);
}

export function indentAt(text: string, at: number): string {
  return /^[ \t]*/.exec(text.slice(lineStart(text, at), at))![0];
}

/** Adds lines below the one that holds `at`. The break goes first, so a file without a last one stays so. */
export function insertLines(text: string, at: number, lines: readonly string[]): string {
  const [end, lineBreak] = [lineEnd(text, at), lineBreakOf(text)];
  return splice(text, [end, end], lines.map((line) => lineBreak + line).join(""));
}

export function appendLines(text: string, lines: readonly string[]): string {
  if (text === "") return `${lines.join("\n")}\n`;
  return insertLines(text, text.replace(/\r?\n$/, "").length, lines);
}

/** Takes out every line that the span touches: the reverse of `insertLines`. */
export function removeLines(text: string, span: Span): string {
  const [start, end] = [lineStart(text, span[0]), lineEnd(text, span[1])];
  if (start === 0) return text.slice(end).replace(/^\r?\n/, "");
  return splice(text, [start - (text[start - 2] === "\r" ? 2 : 1), end]);
}

/** One text is parsed several times in a row: to check it, to read it and to edit it. */
export function keepingLast<Tree>(parse: (text: string) => Tree): (text: string) => Tree {
  let last: { text: string; tree: Tree } | undefined;
  return (text) => {
    if (last?.text !== text) last = { text, tree: parse(text) };
    return last.tree;
  };
}
