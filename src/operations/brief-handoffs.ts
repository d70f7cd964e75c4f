import type { Memory } from "../memory/memory.js";

/** How the key of a hook's hand-off starts, and its line of files. */
export const HOOK_KEY = "handoff:";
export const FILES_LINE = "Files changed: ";

const SHOWN = 2;

/**
 * Of hand-offs, the latest first, those that a brief shows: the latest of all, and two that tell of work.
 * Outside a repository no project keeps folders apart, so `folder` does, which hooks give as the source.
 */
export function handOffsToShow(latest: readonly Memory[], folder: string | undefined): Memory[] {
  const here = latest.filter((one) => folder === undefined || !isHooks(one) || one.content.source === folder);
  const work = here.filter((one) => !isHooks(one) || one.content.text.includes(`\n${FILES_LINE}`));
  const chosen = new Set([...here.slice(0, 1), ...work.slice(0, SHOWN)]);
  for (const one of here) if (chosen.size < SHOWN) chosen.add(one);
  return here.filter((one) => chosen.has(one));
}

function isHooks({ content }: Memory): boolean {
  return content.key?.startsWith(HOOK_KEY) ?? false;
}
