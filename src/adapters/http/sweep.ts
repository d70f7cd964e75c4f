import { LIMITS } from "../../core/limits.js";
import { toIso } from "../../core/time.js";
import { dropReceiptsBefore } from "../../store/account-receipts.js";
import type { Sql } from "../../store/database.js";
import { dropUploadsBefore } from "../../store/uploads.js";

const EVERY_MS = 60_000;

/** Drops what was kept for a retry that has not come: now, and then until the function that it gives is called. */
export async function startSweeping(
  sql: Sql,
  onFailure: (error: unknown) => void,
): Promise<() => Promise<void>> {
  const sweep = async (): Promise<void> => {
    const before = toIso(Date.now() - LIMITS.repeatMs);
    await dropUploadsBefore(sql, before);
    await dropReceiptsBefore(sql, before);
  };
  let last = sweep().catch(onFailure);
  await last;
  const timer = setInterval(() => {
    last = last.then(sweep).catch(onFailure);
  }, EVERY_MS).unref();
  return () => {
    clearInterval(timer);
    return last;
  };
}
