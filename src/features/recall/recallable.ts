import type { StoredRecord } from "../../store/port.js";
import type { Recallable } from "../memory/index.js";
import { type AnyWork, isWork, textsOf } from "../work/index.js";

export const RECALLED_TYPES = ["memory", "section", "todo", "memo", "kudos", "council"] as const;

export function recallableOf({ state }: StoredRecord): Recallable {
  const record = state as Recallable | AnyWork;
  return isWork(record) ? asRecallable(record) : record;
}

/** In the shape that ranking reads. Like a page's section, it states no fact that another could contradict. */
export function asRecallable(work: AnyWork): Recallable & { readonly work: AnyWork } {
  const { id, version, updatedAt, createdAt, order, owner, placement, title } = work;
  const content = { kind: "section" as const, text: [title, ...textsOf(work)].join("\n"), at: createdAt };
  return { type: "section", id, version, updatedAt, createdAt, order, owner, placement, content, work };
}
