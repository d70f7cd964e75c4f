import { byLatest } from "../../search/rankable.js";
import type { Memory } from "../memory/index.js";

/** How the key of a hook's hand-off starts, and its line of files. */
export const HOOK_KEY = "handoff:";
export const FILES_LINE = "Files changed: ";

const SHOWN = 2;

/**
 * Of hand-offs, those that a brief shows: the latest of all, and two that tell of work.
 * Hooks give a conversation's folder as the source, unless it is in a repository. That keeps folders apart which are no
 * project, and shows a folder above repositories what its conversations left in them.
 */
export function handOffsToShow(
  own: readonly Memory[],
  anywhere: readonly Memory[],
  folder: string | undefined,
): Memory[] {
  const isMadeHere = (one: Memory): boolean => isHooks(one) && one.content.source === folder;
  const here = [
    ...own.filter((one) => !isHooks(one) || one.placement.project !== undefined || isMadeHere(one)),
    ...anywhere.filter((one) => isMadeHere(one) && !own.some(({ id }) => id === one.id)),
  ].toSorted(byLatest);
  const work = here.filter((one) => !isHooks(one) || one.content.text.includes(`\n${FILES_LINE}`));
  const chosen = new Set([...here.slice(0, 1), ...work.slice(0, SHOWN)]);
  for (const one of here) if (chosen.size < SHOWN) chosen.add(one);
  return here.filter((one) => chosen.has(one));
}

function isHooks({ content }: Memory): boolean {
  return content.key?.startsWith(HOOK_KEY) ?? false;
}
