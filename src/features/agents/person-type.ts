import * as z from "zod/mini";
import { type ChangeOf, headOf, type RecordState, type RecordType } from "../../core/records.js";
import { circleOf } from "../../core/visibility.js";

/** How teammates know a person. It is in the log, so that all of that person's machines use one name. */
export interface Person extends RecordState {
  readonly type: "person";
  readonly person: string;
  /** The first is used. There are more if two machines each chose one before they had synced. */
  readonly names: readonly string[];
}

const PAYLOADS = { "person.named": z.strictObject({ person: z.string(), name: z.string() }) };

export const personType: RecordType<Person, ChangeOf<typeof PAYLOADS>> = {
  name: "person",
  payloads: PAYLOADS,
  apply: (known, event) => ({
    type: "person",
    ...headOf(event),
    person: event.payload.person,
    names: [...(known?.names ?? []), event.payload.name],
  }),
  listing: ({ person, updatedAt }) => ({
    facet: { type: "person", audience: [circleOf(person)] },
    status: "active",
    at: Date.parse(updatedAt),
  }),
};

export function personRecordId(person: string): string {
  return `person:${person}`;
}
