import { expand } from "brace-expansion";
import { invalidField } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { quote } from "../core/text.js";

// Libraries match a glob against a path. Reservations need to know whether two globs have any path in
// common, also one that does not exist yet. Brackets are literal, since real paths have them, and case is
// ignored, since some file systems ignore it.

const ANY_DEPTH = "**";

/** A path as it is reserved. One that is not there yet is taken for a folder unless it has an extension. */
export function reservedPath(typed: string, found: { path: string; kind?: "file" | "folder" }): string {
  const { path, kind } = found;
  if (path === "") return ANY_DEPTH;
  const { alternatives } = LIMITS.reservations;
  if (expand(path, { max: alternatives + 1 }).length > alternatives)
    throw invalidField(
      "paths",
      `holds ${quote(typed)}, whose braces stand for over ${alternatives} paths`,
      "Use * in their place.",
    );
  const folder = kind === undefined ? /[/\\]$/.test(typed) || !/\.[^/]+$|\*$/.test(path) : kind === "folder";
  return folder ? `${path}/` : path;
}

/** Those of `held` that have some path in common with one of `wanted`. */
export function overlapping(held: readonly string[], wanted: readonly string[]): string[] {
  const others = wanted.flatMap(segmentsOf);
  return held.filter((path) =>
    segmentsOf(path).some((one) => others.some((other) => meet(one, other, ANY_DEPTH, namesMeet))),
  );
}

/** One list for each alternative. A folder, or a name that ends in a star, covers all that is under it. */
function segmentsOf(glob: string): string[][] {
  const plain = glob.normalize("NFC").toLowerCase();
  const alternatives = expand(plain, { max: LIMITS.reservations.alternatives });
  return alternatives.map((one) => [
    ...one.split("/").filter(Boolean),
    ...(/[/*]$/.test(one) ? [ANY_DEPTH] : []),
  ]);
}

function namesMeet(a: string, b: string): boolean {
  if (!/[*?]/.test(a + b)) return a === b;
  return meet(Array.from(a), Array.from(b), "*", (x, y) => x === y || x === "?" || y === "?");
}

/** Whether some sequence fits both patterns, in which `star` stands for any number of items. */
function meet(
  a: readonly string[],
  b: readonly string[],
  star: string,
  fit: (x: string, y: string) => boolean,
): boolean {
  // The places in `b` that can be reached together with the current place in `a`.
  let reached = new Set([0]);
  for (let i = 0; reached.size > 0; i += 1) {
    const next = new Set<number>();
    for (const j of reached) {
      const [x, y] = [a[i], b[j]];
      if (x === undefined && y === undefined) return true;
      if (x === star || y === star) {
        if (x !== undefined) next.add(j);
        if (y !== undefined) reached.add(j + 1);
      } else if (x !== undefined && y !== undefined && fit(x, y)) {
        next.add(j + 1);
      }
    }
    reached = next;
  }
  return false;
}
