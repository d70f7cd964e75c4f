import * as z from "zod/mini";
import { actorKey } from "../../core/actors.js";
import { type Change, type LogEvent, orderOf } from "../../core/events.js";
import { headOf, type Listing, type RecordType, type Searchable } from "../../core/records.js";
import { storedActor, storedPlacement, storedTime } from "../../core/schemas.js";
import type { Placement } from "../../core/visibility.js";
import { type AnyWork, textsOf } from "./any-work.js";
import { isRewindable, rewound, STANDINGS } from "./rewind.js";
import { readersOfWork, type Work } from "./work.js";

export const maybeText = z.optional(z.string());
export const maybeTexts = z.optional(z.readonly(z.array(z.string())));
export const storedWorker = z.strictObject({ session: maybeText, process: maybeText, worktree: maybeText });

/** What the first event of any work holds. */
export const OPENING = { title: z.string(), placement: storedPlacement, person: maybeText };

const EMPTY = z.strictObject({});
const MOVED = z.strictObject({ placement: storedPlacement });
/** All that is left of a purged record, since its other events are blanked. */
const PURGED = z.strictObject({
  owner: storedActor,
  person: maybeText,
  placement: storedPlacement,
  to: z.optional(storedActor),
  createdAt: storedTime,
  order: z.string(),
});

/** What is particular to one type of work. */
export interface WorkRules<State extends Work, Of extends Change> {
  readonly name: State["type"];
  readonly payloads: RecordType["payloads"];
  /** The event that makes it, and the status that it starts in. */
  readonly createdBy: Of["type"];
  firstStatus(work: State): State["status"];
  /** Nothing where the event does not fit the state, as after a merge. */
  step(work: State, event: LogEvent<Of>): State | undefined;
  filing?(work: State): Pick<Listing, "due" | "rank" | "until" | "parent"> & { holders?: readonly string[] };
  readonly censored?: RecordType<State, Of>["censored"];
}

export function workType<State extends AnyWork, Of extends Change>(
  rules: WorkRules<State, Of>,
): RecordType<State, Of> {
  const { name } = rules;
  const [moved, purged] = [`${name}.moved`, `${name}.purged`];
  const [withdrawn, reinstated] = [`${name}.withdrawn`, `${name}.reinstated`];
  return {
    name,
    payloads: {
      ...rules.payloads,
      [moved]: MOVED,
      [purged]: PURGED,
      [withdrawn]: EMPTY,
      [reinstated]: EMPTY,
      ...(isRewindable(name) && { [`${name}.rewound`]: STANDINGS[name] }),
    },
    purgedBy: purged,
    apply(work, event) {
      if (work?.status === "purged") return work;
      const head = { type: name, ...headOf(event) };
      const payload = event.payload as object;
      if (event.type === purged) return { ...head, ...payload, title: "", status: "purged" } as State;
      if (!work) {
        if (event.type !== rules.createdBy) return undefined;
        const made = {
          ...head,
          owner: event.actor,
          createdAt: event.time,
          order: orderOf(event),
          ...payload,
        } as State;
        return { ...made, status: rules.firstStatus(made) };
      }
      // A move is news, so a version from before it is stale however often a lease was renewed.
      if (event.type === moved)
        return { ...work, ...(payload as { placement: Placement }), renewals: undefined };
      if (event.type === withdrawn)
        return {
          ...work,
          status: "withdrawn",
          withdrawn: work.withdrawn ?? { status: work.status },
          claim: undefined,
        };
      if (event.type === reinstated) return { ...work, ...work.withdrawn, withdrawn: undefined };
      const step = (): State | undefined =>
        event.type === `${name}.rewound` ? rewound(work, event) : rules.step(work, event);
      return (
        (work.withdrawn ? undefined : step()) ?? {
          ...work,
          lost: [...(work.lost ?? []), event.id],
        }
      );
    },
    listing(work) {
      const { holders = work.to && [actorKey(work.to)], ...filing } = rules.filing?.(work) ?? {};
      return {
        facet: {
          type: name,
          audience: readersOfWork(work),
          author: actorKey(work.owner),
          holders,
          project: work.placement.project,
        },
        status: work.status,
        at: Date.parse(work.createdAt),
        ...filing,
      };
    },
    searchable,
    censored: rules.censored,
  };
}

function searchable(work: AnyWork): Searchable | undefined {
  if (work.type === "reservation" || ["purged", "withdrawn", "revoked", "dropped"].includes(work.status))
    return undefined;
  return {
    content: {
      body: textsOf(work),
      headings: [work.title],
      tags: work.tags ?? [],
      people: (work.type === "todo" && work.people) || [],
    },
  };
}
