import type { FileConflict } from "../../sync/merge.js";
import type { Context } from "../operation.js";
import { refreshIfAble } from "../page-refresh.js";

export async function syncPages(context: Context, _warnings: string[]): Promise<FileConflict[]> {
  await refreshIfAble(context);
  return [];
}
