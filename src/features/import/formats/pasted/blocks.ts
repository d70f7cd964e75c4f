/** What stands between the two lines of a Markdown code fence. */
export interface Block {
  /** In lower case, and empty if the fence names none. */
  readonly language: string;
  readonly text: string;
}

const OPENING = /^([ \t]*)(`{3,}|~{3,})[ \t]*([\w+-]*)[^`]*$/;
/** A quote opens a cell only at the cell's start, so one that stands for inches does not. */
const QUOTED_CELL = /(?<=^|[,;\t|]) *"[^"]*(?:""[^"]*)*("|$)/gs;
const TABLES = ["", "csv", "tsv", "text", "txt", "plaintext"];

/** Splits a text at its code fences. A fence in a quoted cell of a table is that cell's text. */
export function blocksIn(text: string): { blocks: Block[]; prose: string[] } {
  const [blocks, prose]: [Block[], string[]] = [[], []];
  let open: { indent: number; mark: string; language: string; lines: string[] } | undefined;
  let isInCell = false;
  for (const line of text.split(/\r\n?|\n/)) {
    const fence = isInCell ? null : OPENING.exec(line);
    const [, indent = "", mark = "", language = ""] = fence ?? [];
    if (fence && !open) open = { indent: indent.length, mark, language: language.toLowerCase(), lines: [] };
    else if (open && mark.startsWith(open.mark) && line.trim() === mark) {
      blocks.push({ language: open.language, text: open.lines.join("\n") });
      open = undefined;
    } else {
      (open?.lines ?? prose).push(
        line.slice(Math.min(open?.indent ?? 0, line.length - line.trimStart().length)),
      );
      const isTable = open
        ? TABLES.includes(open.language) && !/^\s*[[{]/.test(open.lines[0]!)
        : blocks.length === 0;
      isInCell = isTable && endsInCell(isInCell ? `"${line}` : line);
    }
  }
  // An answer that was cut off has no closing fence.
  if (open) blocks.push({ language: open.language, text: open.lines.join("\n") });
  return { blocks, prose };
}

function endsInCell(line: string): boolean {
  return line.includes('"') && [...line.matchAll(QUOTED_CELL)].at(-1)?.[1] === "";
}
