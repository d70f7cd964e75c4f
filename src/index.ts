import { libraryOver, type Rookery } from "./library.js";
import type { HomeOptions } from "./local/connect.js";

export type { Actor } from "./core/actors.js";
export { type ErrorCode, RookeryError } from "./core/errors.js";
export { LIMITS } from "./core/limits.js";
export type { Visibility } from "./core/visibility.js";
export type { ExportedFolder } from "./exporters/folder.js";
export type { Rookery } from "./library.js";
export type { Confidence, Kind, Status } from "./memory/memory.js";
export type { BootPackage } from "./operations/experts/summon.js";
export type { ChangeSummary, Page } from "./operations/feeds.js";
export type { History } from "./operations/history.js";
export type { Hit, Recalled } from "./operations/hits.js";
export type { MemoryRecord, MemorySummary, RecordSummary } from "./operations/present.js";
export type { Remembered, Similar } from "./operations/remember.js";
export type { AgentSummary } from "./operations/roster.js";
export type { InputOf, ResultOf } from "./operations/table.js";
export type { Finding } from "./operations/upkeep/finding.js";
export type { Inbox, InboxItem } from "./operations/work/inbox.js";
export type { WorkRecord } from "./operations/work/present.js";
export type { Brief } from "./recall/brief.js";
export type { WorkStatus, WorkSummary } from "./work/summary.js";
export type { Priority } from "./work/todo.js";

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
  const { connect } = await import("./local/connect.js");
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
