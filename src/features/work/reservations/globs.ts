import { expand } from "brace-expansion";
import { invalidField } from "../../../core/errors.js";
import { LIMITS } from "../../../core/limits.js";
import { quote } from "../../../core/text.js";

// Libraries match a glob against a path. Reservations need to know whether two globs have any path in
// common, also one that does not exist yet. Brackets are literal, since real paths have them, and case is
// ignored, since some file systems ignore it.

const ANY_DEPTH = "**";

/** What lies between a pattern's stars: one run where it has none. */
type Runs<Item> = readonly (readonly Item[])[];

interface Pattern {
  /** With one slash after each name. */
  readonly text: string;
  /** Of names, each of which is runs of characters. */
  readonly runs: Runs<Runs<string>>;
}

/** A path as it is reserved. One that is not there yet is taken for a folder unless it has an extension. */
export function reservedPath(typed: string, found: { path: string; kind?: "file" | "folder" }): string {
  const { path, kind } = found;
  if (path === "") return ANY_DEPTH;
  const folder = kind === undefined ? /[/\\]$/.test(typed) || !/\.[^/]+$|\*$/.test(path) : kind === "folder";
  return folder ? `${path}/` : path;
}

/** Only what is to be held is checked. Any path may be asked about. */
export function requireReservable(path: string): void {
  const most = LIMITS.reservations.alternatives;
  const alternatives = expand(path, { max: most + 1 });
  if (alternatives.length > most) {
    throw invalidField(
      "paths",
      `holds ${quote(path)}, whose braces stand for over ${most} paths`,
      "Use * in their place.",
    );
  }
  if (alternatives.some((one) => one.split("/").includes("..")))
    throw invalidField("paths", `holds ${quote(path)}, which has .. in braces`, "Name each path by itself.");
}

/** How many paths these are once their braces are written out. */
export function countPaths(paths: readonly string[]): number {
  return paths.flatMap(alternativesOf).length;
}

/** Gives a function that picks the paths that have some file in common with one of `wanted`. */
export function overlapWith(wanted: readonly string[]): (held: readonly string[]) => string[] {
  const others = wanted.flatMap(patternsOf);
  let steps = 0;
  const counted = (fits: boolean): boolean => {
    if (++steps <= LIMITS.reservations.steps) return fits;
    throw invalidField(
      "paths",
      "would take too long to compare",
      "Name fewer or simpler ones, or their folder.",
    );
  };
  const lettersFit = (x: string, y: string): boolean => counted(x === y || x === "?" || y === "?");
  const namesFit = (x: Runs<string>, y: Runs<string>): boolean => counted(meet(x, y, lettersFit));
  // What was taken for a file, such as .github, is a folder if a path leads through it.
  const overlap = (a: Pattern, b: Pattern): boolean =>
    counted(a.text.startsWith(b.text) || b.text.startsWith(a.text)) || meet(a.runs, b.runs, namesFit);
  return (held) =>
    held.filter((path) => patternsOf(path).some((one) => others.some((other) => overlap(one, other))));
}

/** Whether every file of `held` is one of `wanted`'s. The stars of `held` fit only into stars. */
export function coversPath(wanted: string, held: string): boolean {
  const lettersFit = (x: string, y: string): boolean => x === y || (x === "?" && y !== "*");
  const namesFit = (x: Runs<string>, y: Runs<string>): boolean =>
    y.length > 0 && meet(x, [inOneRun(y, "*")], lettersFit);
  const outers = patternsOf(wanted);
  return patternsOf(held).every((inner) =>
    outers.some(
      ({ text, runs }) =>
        inner.text.startsWith(text.replace(/(?<=^|\/)\*+\/$/, "")) ||
        meet(runs, [inOneRun(inner.runs, [])], namesFit),
    ),
  );
}

function inOneRun<Item>(runs: Runs<Item>, star: Item): Item[] {
  return runs.flatMap((run, index) => (index === 0 ? run : [star, ...run]));
}

function alternativesOf(glob: string): string[] {
  // Those who expect brackets to be special escape them. Any other backslash is a Windows separator.
  const plain = glob.replace(/\\(?=[[\]()])/g, "").replaceAll("\\", "/");
  return expand(plain.normalize("NFC").toLowerCase(), { max: LIMITS.reservations.alternatives });
}

/** One for each alternative. A folder, or a name that ends in a star, covers all that is under it. */
function patternsOf(glob: string): Pattern[] {
  return alternativesOf(glob).map((one) => {
    const names = one.split("/").filter((name) => name !== "" && name !== ".");
    const runs: Runs<string>[][] = [[]];
    for (const name of /[/*]$/.test(one) ? [...names, ANY_DEPTH] : names) {
      if (name !== ANY_DEPTH) runs.at(-1)!.push(name.split(/\*+/).map((run) => Array.from(run)));
      else if (runs.length === 1 || runs.at(-1)!.length > 0) runs.push([]);
    }
    return { text: `${names.join("/")}/`, runs };
  });
}

/** Whether some sequence fits both patterns. */
function meet<Item>(a: Runs<Item>, b: Runs<Item>, fit: (x: Item, y: Item) => boolean): boolean {
  if (a.length < b.length) return meet(b, a, fit);
  const [head, tail, start, end] = [a[0]!, a.at(-1)!, b[0]!, b.at(-1)!];
  const agree = (run: readonly Item[], other: readonly Item[], at: number): boolean => {
    for (let i = Math.max(0, -at); i < run.length && at + i < other.length; i += 1)
      if (!fit(run[i]!, other[at + i]!)) return false;
    return true;
  };
  if (a.length === 1) return head.length === start.length && agree(head, start, 0);
  if (!agree(head, start, 0) || !agree(tail, end, end.length - tail.length)) return false;
  // Where both have a star, each takes up the other's middle.
  if (b.length > 1) return true;

  // The earliest place for a run leaves the most room for the next.
  const last = start.length - tail.length;
  let at = head.length;
  for (const run of a.slice(1, -1)) {
    while (at + run.length <= last && !agree(run, start, at)) at += 1;
    at += run.length;
    if (at > last) return false;
  }
  return at <= last;
}
