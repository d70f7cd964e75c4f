import { findOfType, readableRecord } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import type { Memory } from "./rules/memory.js";

export function findMemory(context: Context, snapshot: Snapshot, typed: string): Promise<Memory> {
  return findOfType(context, snapshot, "memory", typed);
}

export async function readableMemory(
  context: Context,
  snapshot: Snapshot,
  id: string | undefined,
): Promise<Memory | undefined> {
  const record = await readableRecord(context, snapshot, id);
  return record?.type === "memory" ? record : undefined;
}
