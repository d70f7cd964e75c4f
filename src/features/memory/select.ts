import { actorKey } from "../../core/actors.js";
import { KINDS } from "../../core/kinds.js";
import type { Selection } from "../../core/selection.js";
import { asFlag, choices, flag, type Parsed, phrase } from "../../engine/fields.js";
import type { Context } from "../../engine/operation.js";
import type { SearchSpace } from "../../search/search.js";
import type { SearchFilter } from "../../search/search-index.js";
import type { Snapshot, StoredRecord } from "../../store/port.js";
import { findParty } from "../agents/index.js";
import { projectsInScope } from "../projects/index.js";
import type { Recallable } from "./rules/memory.js";

// Which memories a read is about: those the actor may see, here, and as the filters narrow them.

export const SCOPE_FIELDS = {
  kind: choices("Only these kinds", KINDS),
  agent: asFlag(phrase("Only what this agent wrote, or me, or human"), { placeholder: "AGENT" }),
  allProjects: flag("Every project, not just this one and what is global"),
};

export async function selectMemories(
  context: Context,
  snapshot: Snapshot,
  { kind, agent, allProjects: everywhere }: Parsed<typeof SCOPE_FIELDS>,
): Promise<Selection> {
  const author = agent === undefined ? undefined : await findParty(context, snapshot, agent, "agent");
  return {
    reader: context.principal,
    types: ["memory"],
    kinds: kind?.length ? kind : undefined,
    author: author && actorKey(author.actor),
    projects: await projectsInScope(context, snapshot, everywhere),
  };
}

/** Memories and sections are searched as they are stored. A filter with other types needs `recallableOf`. */
export async function searchSpaceOf(
  snapshot: Snapshot,
  filter: SearchFilter,
  recallableOf = ({ state }: StoredRecord) => state as Recallable,
): Promise<SearchSpace<Recallable>> {
  return {
    corpus: await snapshot.corpus(filter),
    load: async (documents) =>
      documents.length > 0 ? (await snapshot.documents(documents)).map(recallableOf) : [],
  };
}
