import * as z from "zod/mini";
import { RookeryError } from "../core/errors.js";
import { EVENT_FORMAT, type LogEvent } from "../core/events.js";
import { isPlainObject } from "../core/objects.js";
import type { RecordState, RecordType } from "../core/records.js";
import { storedEvent } from "../core/schemas.js";
import { quote } from "../core/text.js";

/** Carries the receipt of a write that changed nothing. It belongs to no record. */
export const NO_CHANGE = "request.answered";

const RECORD_TYPES: RecordType[] = [];
const PAYLOADS = new Map<string, z.ZodMiniType>([[NO_CHANGE, z.strictObject({})]]);

/** For `loadRecordTypes`. They are the log's format, so one set serves every store of a process. */
export function addRecordTypes(types: readonly RecordType[]): void {
  RECORD_TYPES.push(...types);
  for (const type of types)
    for (const [name, payload] of Object.entries(type.payloads)) PAYLOADS.set(name, payload);
}

/** Without this check, a sound event would be reported as one from a newer release. */
function requireLoaded(): void {
  if (RECORD_TYPES.length === 0) throw new Error("Events were used before loadRecordTypes was called.");
}

export function recordTypeOf(eventType: string): RecordType | undefined {
  requireLoaded();
  return RECORD_TYPES.find((type) => eventType.startsWith(`${type.name}.`));
}

export function recordTypeNamed<State extends RecordState>(name: State["type"]): RecordType<State> {
  requireLoaded();
  return RECORD_TYPES.find((type) => type.name === name) as RecordType<State>;
}

export function requireKnown(type: string, format: number): void {
  if (PAYLOADS.has(type) && format <= EVENT_FORMAT) return;
  requireLoaded();
  throw new RookeryError(
    "newer_format",
    `An event of type ${quote(type)} in format ${format} is unknown to this release, so nothing is written.`,
    "Upgrade Rookery. Until then, `rookery export` and `rookery backup` still work.",
  );
}

/** Checks an event that was read back, or came from elsewhere. `place` says where, for the error. */
export function parseEvent(value: unknown, place: string): LogEvent {
  if (isPlainObject(value) && typeof value.type === "string" && typeof value.format === "number") {
    requireKnown(value.type, value.format);
  }
  if (!isPlainObject(value) || "damaged" in value)
    throw malformed(place, "it is not a JSON object throughout");
  const envelope = storedEvent.safeParse(value);
  if (!envelope.success) throw malformed(place, describe(envelope.error.issues[0]!, []));
  const { type, payload } = envelope.data;
  const blanked = payload === null && recordTypeOf(type)?.purgedBy !== undefined;
  const issue = blanked ? undefined : PAYLOADS.get(type)?.safeParse(payload).error?.issues[0];
  if (issue) throw malformed(place, describe(issue, ["payload"]));
  // Not the parser's copy, whose fields are in another order: a rebuild must give the same bytes.
  return value as typeof envelope.data;
}

function describe(issue: z.core.$ZodIssue, within: readonly string[]): string {
  const unknown = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
  const field = quote([...within, ...issue.path, ...unknown].join("."));
  if (issue.code === "invalid_type") return `${field} must be of type ${issue.expected}`;
  if (issue.code === "invalid_format" && issue.format === "datetime")
    return `${field} must be a time like 2026-03-01T14:30:00.000Z`;
  return `${field} ${unknown.length > 0 ? "is not a known field" : "has a value that it cannot have"}`;
}

function malformed(place: string, cause: string): RookeryError {
  return new RookeryError(
    "damaged",
    `The event at ${place} is malformed: ${cause}.`,
    "Run `rookery repair`, which keeps all the other events.",
  );
}
