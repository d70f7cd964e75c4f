import { type Agent, agentRecordId, readActorId, unknownAgent } from "../agents/identity.js";
import { RookeryError } from "../core/errors.js";
import { SHORTEST_ID_PREFIX } from "../core/ids.js";
import type { RecordState } from "../core/records.js";
import { quote } from "../core/text.js";
import { canRead } from "../core/visibility.js";
import { type Memory, type Recallable, readersOf } from "../memory/memory.js";
import type { RecordQuery, Snapshot } from "../store/port.js";
import type { Context } from "./operation.js";

// Lookups on behalf of a reader. A record that the reader may not see is, to them, not there.

const MOST_CANDIDATES = 5;

export async function findStates<State extends RecordState>(
  snapshot: Snapshot,
  query: RecordQuery & { types: readonly State["type"][] },
  limit?: number,
): Promise<State[]> {
  return (await snapshot.records(query, limit)).map((record) => record.state as State);
}

export async function stateOf<State extends RecordState>(
  snapshot: Snapshot,
  id: string,
): Promise<State | undefined> {
  return (await snapshot.record(id))?.state as State | undefined;
}

/** As `findRecallable`, for what only a memory can do. */
export async function findMemory(context: Context, snapshot: Snapshot, typed: string): Promise<Memory> {
  const found = await findRecallable(context, snapshot, typed);
  if (found.type === "memory") return found as Memory;
  throw new RookeryError(
    "wrong_state",
    `${quote(typed)} is a section of the page ${found.page}, not a memory.`,
    "Edit the page's file, or use `rookery page`.",
  );
}

/** By any form of its id that is ever shown, or by the start of it. */
export async function findRecallable(
  context: Context,
  snapshot: Snapshot,
  typed: string,
): Promise<Recallable> {
  const idLike = typed
    .trim()
    .replace(/^\[|\]$/g, "")
    .toUpperCase();
  const possible = /^[0-9A-Z]+$/.test(idLike) && idLike.length >= SHORTEST_ID_PREFIX;
  const query = { reader: context.principal, types: ["memory", "section"] as const, idLike };
  const [memory, ...others] = possible ? await findStates<Recallable>(snapshot, query, MOST_CANDIDATES) : [];
  if (!memory) {
    throw new RookeryError(
      "not_found",
      `No memory has the id ${quote(typed)}.`,
      "Use an id as recall or list shows it.",
    );
  }
  if (others.length === 0) return memory;
  const candidates = [memory, ...others].map(({ id }) => id);
  throw new RookeryError(
    "ambiguous",
    `The id ${quote(typed)} fits more than one memory, such as ${candidates.join(", ")}.`,
    "Give the whole id.",
    { details: { candidates } },
  );
}

export async function readableMemory(
  context: Context,
  snapshot: Snapshot,
  id: string | undefined,
): Promise<Memory | undefined> {
  const memory = id === undefined ? undefined : await stateOf<Memory>(snapshot, id);
  return memory && canRead(context.principal, readersOf(memory)) ? memory : undefined;
}

export function allAgents(context: Context, snapshot: Snapshot): Promise<Agent[]> {
  return findStates<Agent>(snapshot, { reader: context.principal, types: ["agent"] });
}

export async function findAgent(
  context: Context,
  snapshot: Snapshot,
  typed: string,
  field = "agent",
): Promise<Agent> {
  const id = readActorId(typed, field);
  const agent = await stateOf<Agent>(snapshot, agentRecordId(id));
  if (!agent) throw unknownAgent(id, await allAgents(context, snapshot));
  return agent;
}
