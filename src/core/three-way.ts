import { diff3Merge } from "node-diff3";

export interface Merged {
  readonly text: string;
  /** Both changed the same lines. The text then has the winner's there. */
  readonly conflict: boolean;
}

/** Comparing takes time by the product of the lengths of what differs, so past this it is a conflict. */
const MOST_LINES = 10_000;

/**
 * Merges by lines, with the winner's line endings. In `prose`, lines that both added at one place are
 * no conflict: the winner's come first.
 */
export function mergeTexts(base: string, winner: string, loser: string, prose: boolean): Merged {
  const [old, first, second] = [linesOf(base), linesOf(winner), linesOf(loser)];
  const start = sharedRun([old, first, second], (lines, n) => lines[n]);
  const rests = [old, first, second].map((lines) => lines.slice(start));
  const end = sharedRun(rests, (lines, n) => lines.at(-1 - n));
  const [o, a, b] = rests.map((lines) => lines.slice(0, lines.length - end)) as [
    string[],
    string[],
    string[],
  ];
  if (Math.max(o.length, a.length, b.length) > MOST_LINES) return { text: winner, conflict: true };

  let conflict = false;
  const middle = diff3Merge(a, o, b, { excludeFalseConflicts: true }).flatMap(
    ({ ok = [], conflict: clash }) => {
      if (!clash) return ok;
      if (prose && clash.o.length === 0) return [...clash.a, ...withoutStart(clash.b, clash.a)];
      conflict = true;
      return clash.a;
    },
  );
  const lines = [...first.slice(0, start), ...middle, ...first.slice(first.length - end)];
  const ending = winner.includes("\r\n") ? "\r\n" : "\n";
  const last = lines.length > 0 && (winner === "" || winner.endsWith("\n")) ? ending : "";
  return { text: (winner.startsWith("\ufeff") ? "\ufeff" : "") + lines.join(ending) + last, conflict };
}

function linesOf(text: string): string[] {
  const bare = text.replace(/^\ufeff/, "");
  return bare === "" ? [] : bare.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** One side may have seen some of the other's new lines already. */
function withoutStart(lines: readonly string[], other: readonly string[]): string[] {
  const shared = sharedRun([lines, other], (all, n) => all[n]);
  return lines.slice(shared === Math.min(lines.length, other.length) ? shared : 0);
}

function sharedRun(
  texts: readonly (readonly string[])[],
  lineAt: (lines: readonly string[], n: number) => string | undefined,
): number {
  const shortest = Math.min(...texts.map((lines) => lines.length));
  let n = 0;
  while (n < shortest && texts.every((lines) => lineAt(lines, n) === lineAt(texts[0]!, n))) n += 1;
  return n;
}

const COPY = /\.conflict-[0-9a-z]{8}(?=(?:\.[^./]*)?$)/;

/** Where the version that lost a conflict is kept. `mark` is the same wherever that conflict is met. */
export function conflictCopyOf(name: string, mark: string): string {
  return name.replace(/(?<=[^/])(?=\.[^./]+$)|$/, `.conflict-${mark.slice(-8).toLowerCase()}`);
}

/** The file that a copy of a conflict belongs to. */
export function originalOf(name: string): string | undefined {
  return COPY.test(name) ? name.replace(COPY, "") : undefined;
}
