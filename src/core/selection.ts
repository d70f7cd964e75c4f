import type { Principal } from "./actors.js";
import { type Audience, canRead, isConfidential } from "./visibility.js";

/**
 * The traits that reads filter on. Many records share one facet, so a store judges each facet once
 * and filters records by its number.
 */
export interface Facet {
  readonly type: string;
  readonly audience: Audience;
  readonly kind?: string;
  /** An `actorKey`. */
  readonly author?: string;
  /** Whose it is to act on: `actorKey`s, or `POOL`. */
  readonly holders?: readonly string[];
  readonly project?: string;
  /** Of a page's section: the checkout that it was logged from. */
  readonly checkout?: string;
}

/** The holder of work that is left for anyone. */
export const POOL = "pool";

/** Which records a read may see. A store applies it before it ranks, counts or cuts. */
export interface Selection {
  readonly reader: Principal;
  readonly types: readonly string[];
  readonly kinds?: readonly string[];
  readonly author?: string;
  /** Held by any of these, and not by that one. */
  readonly holders?: readonly string[];
  readonly exceptHolder?: string;
  /** `null` stands for global records. Absent: every project. */
  readonly projects?: readonly (string | null)[];
  /** Leaves out `private` and `direct` records. */
  readonly exceptConfidential?: boolean;
  /** Leaves out the records of one type in some projects, and from some checkouts. */
  readonly except?: {
    readonly type: string;
    readonly projects: readonly string[];
    readonly checkouts: readonly string[];
  };
}

export function admits(selection: Selection, facet: Facet): boolean {
  const { reader, types, kinds, author, holders, exceptHolder, projects, except } = selection;
  return (
    types.includes(facet.type) &&
    (!kinds || (facet.kind !== undefined && kinds.includes(facet.kind))) &&
    (author === undefined || facet.author === author) &&
    (!holders || holders.some((holder) => facet.holders?.includes(holder))) &&
    (exceptHolder === undefined || !facet.holders?.includes(exceptHolder)) &&
    (!projects || projects.includes(facet.project ?? null)) &&
    !(
      except?.type === facet.type &&
      (except.projects.includes(facet.project ?? "") || except.checkouts.includes(facet.checkout ?? ""))
    ) &&
    !(selection.exceptConfidential && isConfidential(facet.audience)) &&
    canRead(reader, facet.audience)
  );
}
