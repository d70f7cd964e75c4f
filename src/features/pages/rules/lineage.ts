import { checksum } from "../../../core/digest.js";
import { mergeTexts } from "../../../core/three-way.js";

// A version descends from its checkout's previous one, and from those that it names as merged. That is
// enough to find what two checkouts last had in common, wherever they are.

export interface Version {
  /** Its event's. */
  readonly id: string;
  readonly checkout: string;
  /** Absent where the page was removed. */
  readonly text?: string;
  /** Of the text, where that is costly to read. It tells most versions apart without it. */
  readonly checksum?: string;
  readonly merges?: readonly string[];
  /** It is what `project on` wrote, and nobody's work. */
  readonly fresh?: boolean;
}

export interface Reconciled {
  /** Absent: the page is to be removed. */
  readonly text?: string;
  readonly merges: string[];
  /** The versions that lost a conflict, to be kept beside the page. */
  readonly losers: { readonly id: string; readonly text: string }[];
}

/** What a checkout whose file holds `own` should have, given all versions in the log's order. */
export function reconcile(versions: readonly Version[], own: Version | undefined): Reconciled {
  const parents = parentsOf(versions);
  const lineOf = ({ id }: Version): Set<string> => {
    const line = new Set([id]);
    for (const known of line) for (const parent of parents.get(known) ?? []) line.add(parent);
    return line;
  };
  const seen = own ? lineOf(own) : new Set<string>();
  const followed = new Set([...parents.values()].flat());
  const heads = versions.filter(({ id }) => !followed.has(id) && !seen.has(id));

  let ours = own;
  const losers = [];
  for (const theirs of heads) {
    const line = lineOf(theirs);
    // Of the two, the later gives the result its place and wins a conflict, on every machine alike.
    const isLater = !ours || versions.indexOf(theirs) > versions.findIndex(({ id }) => id === ours!.id);
    const [later, earlier] = isLater ? [theirs, ours] : [ours!, theirs];
    const merged = ours && merge(ours, theirs, baseOf(versions, { ours, seen }, { theirs, line }), isLater);
    if (merged?.conflict) losers.push({ id: earlier!.id, text: earlier!.text! });
    ours = { ...later, text: merged ? merged.text : theirs.text };
    for (const id of line) seen.add(id);
  }
  return { text: ours?.text, merges: [...(own ? [own] : []), ...heads].map(({ id }) => id), losers };
}

/** No version has the text of a removal. */
export function hasText(text: string | undefined): (version: Version) => boolean {
  if (text === undefined) return () => false;
  const sum = checksum(text);
  return (version) => (version.checksum ?? sum) === sum && version.text === text;
}

function parentsOf(versions: readonly Version[]): Map<string, string[]> {
  const [parents, lasts] = [new Map<string, string[]>(), new Map<string, string>()];
  for (const { id, checkout, merges = [] } of versions) {
    parents.set(id, [...merges, ...(lasts.has(checkout) ? [lasts.get(checkout)!] : [])]);
    lasts.set(checkout, id);
  }
  return parents;
}

function baseOf(
  versions: readonly Version[],
  { ours, seen }: { ours: Version; seen: ReadonlySet<string> },
  { theirs, line }: { theirs: Version; line: ReadonlySet<string> },
): Version | undefined {
  // Two checkouts that reached one text have that in common, also if each got there by itself.
  const isOurs = hasText(ours.text);
  const common = versions.findLast(
    (version) => line.has(version.id) && (seen.has(version.id) || isOurs(version)),
  );
  if (common) return common;
  // Both ran `project on` before they had synced. A page that nobody has edited gives way, the later first.
  const firsts = versions.filter(({ id, fresh }) => fresh && (seen.has(id) || line.has(id)));
  return firsts.findLast(({ text }) => text === ours.text || text === theirs.text) ?? firsts[0];
}

/** An edit beats a removal. */
function merge(
  ours: Version,
  theirs: Version,
  base: Version | undefined,
  theirsWin: boolean,
): { text?: string; conflict?: boolean } {
  if (theirs.text === ours.text || theirs.text === base?.text) return ours;
  if (ours.text === base?.text || ours.text === undefined) return theirs;
  if (theirs.text === undefined) return ours;
  const [winner, loser] = theirsWin ? [theirs.text, ours.text] : [ours.text, theirs.text];
  return base?.text === undefined
    ? { text: winner, conflict: true }
    : mergeTexts(base.text, winner, loser, true);
}
