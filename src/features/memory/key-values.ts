import { findStates } from "../../engine/find.js";
import type { Context, Writer } from "../../engine/operation.js";
import { byLatest, takesEffect } from "../../search/rankable.js";
import { findMemory } from "./find.js";
import { decideSupersede, edit } from "./rules/decide.js";
import { type Memory, statusOf } from "./rules/memory.js";
import { endOfSlot, slotOf } from "./rules/scope.js";
import { memoryType } from "./rules/type.js";

/** With more values than this ahead of it, the writer's own clock is the likelier one to be wrong. */
const MOST_AHEAD = 20;
const MOST_PINS = 10_000;

/**
 * Makes a value that was just written its key's current one, where dates alone would not: it follows a human's
 * pin, or it came with no date while another machine's fast clock dated the last value later.
 */
export async function takeKey(
  context: Context,
  writer: Writer,
  written: Memory,
  isDated: boolean,
): Promise<Memory> {
  if (written.content.key === undefined) return written;
  const { principal } = context;
  const fresh = ({ id }: Memory): Promise<Memory> => findMemory(context, writer.transaction, id);
  let memory = written;
  let retired = isDated || !(memory.nextValue ?? memory.pinned) ? [] : await valuesAfter(writer, memory);
  const canRetire = (value: Memory): boolean => !value.purged && !value.replacement;
  if (
    retired.length > MOST_AHEAD ||
    !retired.every(canRetire) ||
    (retired[0] && principal.actor.kind === "system")
  ) {
    const { before } = await writer.transaction.neighbours(endOfSlot(memory, written.content.key));
    memory = await writer.commit(
      memoryType,
      memory,
      edit(memory, { at: takesEffect(before!.state as Memory) }),
    );
    retired = [];
  }
  const pin = await pinBefore(context, writer, memory);
  if (pin) {
    retired.push(pin);
    memory = await writer.commit(memoryType, memory, edit(memory, { pin: memory.content.pin ?? true }));
  }
  for (const value of retired) {
    const old = await fresh(value);
    await writer.commit(memoryType, old, decideSupersede(old, memory, memory.content.at, principal));
  }
  return retired.length > 0 ? fresh(memory) : memory;
}

async function valuesAfter({ transaction }: Writer, memory: Memory): Promise<Memory[]> {
  const values: Memory[] = [];
  for (let slot = slotOf(memory); slot && values.length <= MOST_AHEAD; ) {
    const next = (await transaction.neighbours(slot)).after?.state as Memory | undefined;
    if (next) values.push(next);
    slot = next && slotOf(next);
  }
  return values;
}

/** A human's pin stays current behind an agent's value, so it need not be the neighbour. */
async function pinBefore(
  { principal }: Context,
  { transaction }: Writer,
  memory: Memory,
): Promise<Memory | undefined> {
  const slot = slotOf(memory);
  const before = slot && ((await transaction.neighbours(slot)).before?.state as Memory | undefined);
  if (!before || memory.content.kind === "handoff") return undefined;
  const query = { reader: principal, projects: [memory.placement.project ?? null], statuses: ["current"] };
  const candidates =
    before.keyedByAgent === undefined
      ? [before]
      : await findStates<Memory>(transaction, { ...query, types: ["memory"], pinned: true }, MOST_PINS);
  return candidates.find(
    (one) =>
      one.pinned &&
      statusOf(one) === "current" &&
      slotOf(one)?.name === slot.name &&
      byLatest(memory, one) < 0,
  );
}
