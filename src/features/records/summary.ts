import type { AnyRecord } from "../../engine/find.js";
import type { Snapshot } from "../../store/port.js";
import { type MemorySummary, summarise } from "../memory/index.js";
import { isWork, summariseWork, type WorkSummary } from "../work/index.js";

export type RecordSummary = MemorySummary | WorkSummary;

export function summariseRecord(snapshot: Snapshot, record: AnyRecord, now: Date): Promise<RecordSummary> {
  return isWork(record) ? summariseWork(snapshot, record, now) : summarise(snapshot, record);
}
