import type { AnyRecord } from "../../engine/find.js";
import { WORK_TYPES } from "../work/index.js";

/** The types that `list`, `changes` and `history` know. */
export const RECORD_TYPES = ["memory", ...WORK_TYPES] as const;

export function isPurged(record: AnyRecord): boolean {
  return record.type === "memory" ? record.purged !== undefined : record.status === "purged";
}
