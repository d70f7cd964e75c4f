import { distance } from "fastest-levenshtein";

/** The names that `typed` may have been meant as, nearest first. */
export function nearNames(typed: string, names: Iterable<string>): string[] {
  const wanted = typed.toLowerCase().slice(0, 100);
  const allowed = wanted.length < 4 ? 1 : Math.max(2, Math.floor(wanted.length / 3));
  const near = [...names]
    .map((name) => {
      const known = name.toLowerCase();
      const shortened = wanted.length >= 3 && (known.startsWith(wanted) || wanted.startsWith(known));
      return { name, edits: Math.min(distance(wanted, known), shortened ? allowed : Infinity) };
    })
    .filter(({ edits }) => edits <= allowed);
  const fewest = Math.min(...near.map(({ edits }) => edits));
  return near
    .filter(({ edits }) => edits === fewest)
    .slice(0, 3)
    .map(({ name }) => name);
}

/** Near enough to act on unasked, which `nearNames` is not: a motor is no tutor, and a car no career coach. */
export function isMisspelling(typed: string, name: string): boolean {
  if (name.length < 5 || typed[0] !== name[0]) return false;
  const letters = (word: string): string => Array.from(word).toSorted().join("");
  // Two letters that changed places are two edits.
  const allowed = Math.max(
    Math.min(3, Math.floor(name.length / 4)),
    letters(typed) === letters(name) ? 2 : 1,
  );
  return distance(typed, name) <= allowed;
}

/** A sentence to put before an error's next step, or nothing when no name is near. */
export function didYouMean(typed: string, names: Iterable<string>): string {
  const near = nearNames(typed, names);
  return near.length === 0 ? "" : `Did you mean ${near.map((name) => `"${name}"`).join(" or ")}? `;
}
