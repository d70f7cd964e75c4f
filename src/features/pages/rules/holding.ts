import { checksum } from "../../../core/digest.js";
import type { PageFile } from "../../projects/index.js";
import type { LoggedPage, Trace } from "./page.js";

// Each clone has its own file of a page, and they share one history.

const RECENT = 20;
const MOST_TRACES = 60;

/** With a new version's. Of the older ones, only each checkout's last stays. */
export function withTrace(page: LoggedPage | undefined, latest: Trace): Trace[] {
  const all = [...(page?.traces ?? []), latest];
  const lasts = new Set(new Map(all.map((trace) => [trace.checkout, trace])).values());
  return all.filter((trace, index) => index >= all.length - RECENT || lasts.has(trace)).slice(-MOST_TRACES);
}

/** The version that a checkout's file holds, or nothing if the file has changed and is to be logged. */
export function versionHeld(
  page: LoggedPage | undefined,
  checkout: string,
  file: PageFile,
): number | undefined {
  if (page?.status !== "current") return undefined;
  const latest = page.text === file.text ? page.version : undefined;
  if (page.checkout === checkout) return latest;

  const { traces = [] } = page;
  const own = traces.findLast((trace) => trace.checkout === checkout);
  const sum = checksum(file.text);
  if (own?.checksum === sum) return own.version;
  // A copy of another checkout's version, as `project on` or a pull leaves it, was never logged from here.
  const copied = traces.findLast((trace) => trace.checksum === sum && trace.version > (own?.version ?? 0));
  return latest ?? (file.modifiedAt <= page.updatedAt ? copied?.version : undefined);
}

/** Whether a checkout has logged a version since the page was last removed. */
export function wasIn({ traces = [] }: LoggedPage, checkout: string): boolean {
  return traces.some((trace) => trace.checkout === checkout);
}
