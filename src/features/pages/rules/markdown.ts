// The little of Markdown that pages need: lines, and which of them are prose.

const BOM = "\ufeff";

export function linesOf(text: string): string[] {
  return (text.startsWith(BOM) ? text.slice(1) : text).split(/\r\n?|\n/);
}

/** Joins lines with the byte order mark and the line ending that `original` has. */
export function joinLike(original: string, lines: readonly string[]): string {
  return (original.startsWith(BOM) ? BOM : "") + lines.join(/\r\n?|\n/.exec(original)?.[0] ?? "\n");
}

/** For each line, whether it is part of a fenced block of code. */
export function fencedLines(lines: readonly string[]): boolean[] {
  let fence: string | undefined;
  return lines.map((line) => {
    const [, marks, rest = ""] = /^\s*(`{3,}|~{3,})(.*)$/s.exec(line) ?? [];
    if (fence === undefined) {
      fence = rest.includes("`") ? undefined : marks;
      return fence !== undefined;
    }
    if (marks?.startsWith(fence) && rest.trim() === "") fence = undefined;
    return true;
  });
}

export function headingOf(line: string): { level: number; title: string } | undefined {
  const marks = /^ {0,3}(#{1,6})(?:[ \t]|$)/.exec(line);
  return marks ? { level: marks[1]!.length, title: line.slice(marks[0].length).trim() } : undefined;
}

/** Line breaks stay, so lines keep their numbers. A comment that never closes is text. */
export function withoutComments(text: string): string {
  let kept = "";
  for (let from = 0; ; ) {
    const start = text.indexOf("<!--", from);
    const end = start < 0 ? -1 : text.indexOf("-->", start);
    if (end < 0) return kept + text.slice(from);
    kept += text.slice(from, start) + text.slice(start, end).replace(/[^\r\n]+/g, "");
    from = end + "-->".length;
  }
}
