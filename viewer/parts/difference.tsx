import { type Change, diffLines, diffWordsWithSpace } from "diff";
import { useMemo } from "preact/hooks";
import { printable } from "../../src/core/text.js";
import { Facts } from "./labels.js";

/** Comparing costs the square of the edits. Past this, the texts show as one replaced by the other. */
const MOST_EDITS = 1000;
const CONTEXT = 120;

type Piece = Pick<Change, "value" | "added" | "removed">;

const removal = (value: string): Piece => ({ value, added: false, removed: true });
const addition = (value: string): Piece => ({ value, added: true, removed: false });

function changesOf(before: string, after: string, compare = diffWordsWithSpace): Piece[] {
  return joined(compare(before, after, { maxEditLength: MOST_EDITS }) ?? [removal(before), addition(after)]);
}

/** Changed words with only spaces between them read better as one phrase put for another. */
function joined(changes: readonly Piece[]): Piece[] {
  const pieces: Piece[] = [];
  let [gone, come] = ["", ""];
  for (const [index, change] of changes.entries()) {
    const { value, added, removed } = change;
    const between = (gone || come) && index < changes.length - 1 && value.trim() === "";
    if (added || removed || between) {
      if (!added) gone += value;
      if (!removed) come += value;
    } else {
      pieces.push(removal(gone), addition(come), change);
      [gone, come] = ["", ""];
    }
  }
  return [...pieces, removal(gone), addition(come)].filter(({ value }) => value !== "");
}

function shortened(same: string): string {
  return same.length > 3 * CONTEXT
    ? `${same.slice(0, CONTEXT)} […] ${same.slice(-CONTEXT)}`.toWellFormed()
    : same;
}

/** One line on each side of a change, so that the change itself is in view. */
function folded(same: string, first: boolean, last: boolean): string {
  const lines = same.trim().split(/\n+/);
  if (lines.length <= 2 && same.length <= 2 * CONTEXT) return same;
  const [head, tail] = [lines[0]!.slice(0, CONTEXT), lines.at(-1)!.slice(-CONTEXT)];
  return [!first && head, "[…]", !last && tail].filter(Boolean).join("\n").toWellFormed();
}

export function Difference({ before, after, file }: { before: string; after: string; file?: boolean }) {
  const changes = useMemo(
    () => changesOf(printable(before), printable(after), file ? diffLines : undefined),
    [before, after, file],
  );
  return (
    <span class={`difference ${file ? "file" : ""}`}>
      {changes.map(({ value, added, removed }, index) => {
        if (added) return <ins key={index}>{value}</ins>;
        if (removed) return <del key={index}>{value}</del>;
        return file ? folded(value, index === 0, index === changes.length - 1) : shortened(value);
      })}
    </span>
  );
}

/** The whole of `text`, with the words marked that `other` lacks. */
export function Contrast({ text, other }: { text: string; other: string }) {
  const changes = useMemo(() => changesOf(printable(other), printable(text)), [text, other]);
  return changes.map(({ value, added, removed }, index) =>
    added ? <mark key={index}>{value}</mark> : !removed && value,
  );
}

export type Wording = Readonly<Record<string, string>>;

/** Field by field. */
export function Differences({ before, after }: { before: Wording; after: Wording }) {
  const names = Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
  if (names.length === 0) return <p class="quiet-text">It says the same as before.</p>;
  return (
    <Facts
      of={names.map((name) => [
        name,
        <Difference key={name} before={before[name] ?? ""} after={after[name] ?? ""} />,
      ])}
    />
  );
}
