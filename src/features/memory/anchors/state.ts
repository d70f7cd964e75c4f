import { oneLine } from "../../../core/text.js";
import type { Scope } from "../../../engine/workplace.js";
import type { AnchorCheck, AnchorState } from "../port.js";
import type { FileAnchor, Recallable } from "../rules/memory.js";

export interface Anchored {
  /** Each of its files, with what has become of it where that can be told from here. */
  readonly files: readonly { readonly anchor: FileAnchor; readonly now?: AnchorState }[];
  readonly stale: boolean;
  /** Such as "stale: src/a.ts has changed". Empty if all is as it was. */
  readonly remark: string;
}

/** For what hooks show: however many files are missing, they do not wait on git for much longer. */
export const IN_A_HURRY_MS = 500;

const MOST_NAMED = 3;

/** Gives a function that checks one memory's files. `projects` are those of the working directory. */
export function anchorsIn(
  { scope }: { readonly scope: Scope },
  projects: readonly string[],
  patienceMs?: number,
): (memory: Recallable) => Promise<Anchored> {
  let check: AnchorCheck | undefined;
  return async ({ content, placement }) => {
    const files = [];
    for (const anchor of content.files ?? []) {
      check ??= await scope.anchorCheck(patienceMs);
      // A path from a project's root means nothing in another project.
      const isHere =
        placement.project === undefined
          ? /^(?:\/|[A-Za-z]:\/)/.test(anchor.path)
          : projects.includes(placement.project);
      files.push({ anchor, now: isHere ? await check(anchor) : undefined });
    }
    const stale = files.some(({ now }) => now && now.state !== "same");
    const remarks = files.flatMap(({ anchor, now }) => (now ? describe(anchor.path, now) : []));
    const more = remarks.length > MOST_NAMED ? [`${remarks.length - MOST_NAMED} more`] : [];
    return {
      files,
      stale,
      remark: oneLine(`${stale ? "stale: " : ""}${[...remarks.slice(0, MOST_NAMED), ...more].join(", ")}`),
    };
  };
}

function describe(was: string, { path, state }: AnchorState): string[] {
  if (state === "gone") return [`${was} is gone`];
  if (path === was) return state === "changed" ? [`${was} has changed`] : [];
  return [`${was} is now ${path}${state === "changed" ? " and has changed" : ""}`];
}
