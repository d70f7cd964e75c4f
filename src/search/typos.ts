const LETTERS = "abcdefghijklmnopqrstuvwxyz";

/** Every spelling that is one letter more, less or other, or has two letters swapped. */
export function oneTypoFrom(word: string): string[] {
  const spellings = new Set<string>();
  for (let at = 0; at <= word.length; at++) {
    const [head, tail] = [word.slice(0, at), word.slice(at)];
    spellings.add(head + tail.slice(1)).add(head + tail.charAt(1) + tail.charAt(0) + tail.slice(2));
    for (const letter of LETTERS) spellings.add(head + letter + tail).add(head + letter + tail.slice(1));
  }
  spellings.delete(word);
  return [...spellings];
}
