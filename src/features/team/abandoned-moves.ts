import type { Sql } from "../../store/database.js";
import type { Store } from "../../store/port.js";
import { dropUploads } from "../../store/uploads.js";
import { isEmpty } from "./move/standing.js";

/** A workspace with a record takes no move, ever, so what was staged for it goes. Gives whether it has one. */
export async function dropUselessMove(sql: Sql, workspace: string, store: Store): Promise<boolean> {
  if (await store.read(isEmpty)) return false;
  await dropUploads(sql, workspace);
  return true;
}
