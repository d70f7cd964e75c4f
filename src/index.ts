import type { Rookery } from "./adapters/library/library.js";
import type { HomeOptions } from "./engine/home-options.js";

export type { Rookery } from "./adapters/library/library.js";
export type { InputOf, ResultOf } from "./app.js";
export type { Actor } from "./core/actors.js";
export { type ErrorCode, RookeryError } from "./core/errors.js";
export type { Kind } from "./core/kinds.js";
export { LIMITS } from "./core/limits.js";
export type { Visibility } from "./core/visibility.js";
export type { Brief } from "./features/brief/compose.js";
export type { ExportedFolder } from "./features/export/folder.js";
export type { MemoryRecord, MemorySummary } from "./features/memory/present.js";
export type { Remembered, Similar } from "./features/memory/remember.js";
export type { Confidence, Status } from "./features/memory/rules/memory.js";
export type { BootPackage } from "./features/personas/boot-package.js";
export type { Hit, Recalled } from "./features/recall/hits.js";
export type { ChangeSummary, Page } from "./features/records/feeds.js";
export type { History } from "./features/records/history.js";
export type { RecordSummary } from "./features/records/summary.js";
export type { AgentSummary } from "./features/roster/list.js";
export type { Finding } from "./features/upkeep/finding.js";
export type { Inbox, InboxItem } from "./features/work/inbox.js";
export type { WorkRecord } from "./features/work/present.js";
export type { WorkStatus, WorkSummary } from "./features/work/summary.js";
export type { Priority } from "./features/work/todos/todo.js";

export type OpenOptions = HomeOptions;

/**
 * Opens a home, creating it and the acting agent if they are new.
 *
 * @example
 * const rookery = await open({ actor: { kind: "agent", id: "codex" }, cwd: process.cwd() });
 * await rookery.remember({ text: "Staging listens on 6432" });
 * const { hits } = await rookery.recall({ query: "which port is staging on?" });
 * await rookery.close();
 */
export async function open(options: OpenOptions = {}): Promise<Rookery> {
  // Loaded here, so that importing the library does no work.
  const { connect } = await import("./adapters/local/connect.js");
  const { libraryOver } = await import("./adapters/library/library.js");
  const service = connect(options);
  try {
    await service.register();
    if (options.semantic) await service.run("semantic.on", { anyway: true });
  } catch (error) {
    await service.close();
    throw error;
  }
  return libraryOver(service, options.cwd);
}
