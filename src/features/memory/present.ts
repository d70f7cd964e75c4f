import type { Actor } from "../../core/actors.js";
import { bylineOf } from "../../core/edits.js";
import type { Kind } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { clip } from "../../core/text.js";
import type { Visibility } from "../../core/visibility.js";
import type { Context } from "../../engine/operation.js";
import type { Warned } from "../../engine/warnings.js";
import type { Snapshot } from "../../store/port.js";
import { projectName } from "../projects/index.js";
import { readableMemory } from "./find.js";
import {
  type Confidence,
  type Content,
  type Memory,
  type Recallable,
  type Status,
  statusOf,
  successorOf,
} from "./rules/memory.js";

// The shapes in which records leave the operations. States stay inside, and are free to change.

/** A memory in short. `truncated` says that `get` has more of the text. */
export interface MemorySummary {
  readonly id: string;
  /** Recall also finds sections of pages. */
  readonly type: "memory" | "section";
  readonly kind: Kind | "section";
  /** A section's page. */
  readonly page?: string;
  readonly text: string;
  readonly truncated?: true;
  readonly title?: string;
  readonly key?: string;
  /** Who wrote the text that it has now. */
  readonly author: Actor;
  /** Who stored it and so owns it, where that is not its author. */
  readonly createdBy?: Actor;
  readonly persona?: string;
  /** Who else has changed it since it was stored. */
  readonly revisedBy?: Actor;
  readonly at: string;
  readonly status: Status;
  readonly version: number;
  readonly visibility: Visibility;
  /** The project's name. Absent for a global memory. */
  readonly project?: string;
  readonly confidence?: Confidence;
  readonly pin?: boolean;
  readonly due?: string;
}

export interface MemoryRecord extends Omit<Content, "kind">, Omit<MemorySummary, "truncated" | "pin"> {
  /** The agents that read a `direct` memory besides its author. */
  readonly to?: readonly string[];
  readonly createdAt: string;
  readonly updatedAt: string;
  /** When someone last checked it. */
  readonly confirmedAt?: string;
  readonly supersededAt?: string;
  /** Absent where the reader may not see it. */
  readonly supersededBy?: string;
  readonly forgottenBecause?: string;
  /** The human whose pin it is. Only a human can change it. */
  readonly pinnedBy?: Actor;
  /** How many proposals to change it are open. `scan` gives them. */
  readonly proposals?: number;
}

export interface Outcome extends Warned {
  readonly id: string;
  readonly version: number;
  readonly status: Status;
}

export function outcomeOf(memory: Memory): Outcome {
  return { id: memory.id, version: memory.version, status: statusOf(memory) };
}

export async function summarise(
  snapshot: Snapshot,
  memory: Recallable,
  excerpt?: string,
): Promise<MemorySummary> {
  const { content, placement } = memory;
  const text = excerpt ?? clip(content.text, LIMITS.summaryLength);
  return defined({
    id: memory.id,
    type: memory.type,
    page: memory.page,
    kind: content.kind,
    text,
    truncated: text === content.text ? undefined : true,
    title: content.title && clip(content.title, LIMITS.summaryLength),
    key: content.key,
    ...bylineOf(memory, "text"),
    persona: content.persona,
    at: content.at,
    status: statusOf(memory),
    version: memory.version,
    visibility: placement.visibility,
    project: await projectName(snapshot, placement.project),
    confidence: content.confidence,
    pin: content.pin || undefined,
    due: content.due,
  });
}

export async function presentWhole(
  context: Context,
  snapshot: Snapshot,
  memory: Recallable,
): Promise<MemoryRecord> {
  const successor = successorOf(memory);
  return defined({
    ...(await summarise(snapshot, memory, memory.content.text)),
    ...memory.content,
    to: memory.placement.participants?.map(({ id }) => id),
    createdAt: memory.createdAt,
    updatedAt: memory.updatedAt,
    confirmedAt: memory.confirmedAt,
    supersededAt: successor?.at,
    supersededBy: (await readableMemory(context, snapshot, successor?.id))?.id,
    forgottenBecause: memory.forgotten?.reason,
    pinnedBy: memory.pinned?.by,
    proposals: memory.proposals?.length,
  });
}
