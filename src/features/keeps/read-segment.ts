import { isUtf8 } from "node:buffer";
import { hasCode } from "../../core/errors.js";
import type { LogEvent } from "../../core/events.js";
import { LIMITS } from "../../core/limits.js";
import { parseEvent } from "../../engine/record-types.js";
import { readLine, segmentLinesOf } from "./git/segment-text.js";

export interface Pulled {
  readonly event: LogEvent;
  readonly path: string;
  readonly line: number;
  /** In a shared keep: the project that its record is shared under. */
  readonly project?: string;
}

/** A damaged line costs only itself. One from a newer release holds back the segment, which may depend on it. */
export function readSegment(
  path: string,
  content: Buffer,
  from: number,
): { events: Pulled[]; problems: string[] } {
  const [events, problems] = [[] as Pulled[], [] as string[]];
  const before = content.subarray(0, from).toString("latin1").split("\n").length - 1;
  const unread = content.subarray(from);
  const isText = isUtf8(unread);
  for (const [index, text] of segmentLinesOf(unread.toString()).entries()) {
    if (text.trim() === "") continue;
    const line = before + index + 1;
    const read = isText || !text.includes("\ufffd") ? readLine(text) : undefined;
    const { project, ...value } = read ?? {};
    try {
      const event = parseEvent(read && value, `line ${line} of ${path}`);
      events.push({ event, path, line, project: typeof project === "string" ? project : undefined });
    } catch (error) {
      if (hasCode(error, "newer_format"))
        return {
          events: [],
          problems: [`${path} is from a newer Rookery, and was not read. Upgrade Rookery.`],
        };
      if (!hasCode(error, "damaged")) throw error;
      if (problems.length < LIMITS.segment.problems) problems.push(`${error.problem} It was skipped.`);
    }
  }
  return { events, problems };
}
