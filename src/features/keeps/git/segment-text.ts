import { isPlainObject } from "../../../core/objects.js";

// A segment is JSON Lines of events. It only grows, except that a purge blanks payloads.

export type SegmentLine = Record<string, unknown>;

export function segmentLinesOf(text: string): string[] {
  return text.replace(/^\ufeff/, "").split(/\r?\n/);
}

/** Nothing for what is not a JSON object. */
export function readLine(line: string): SegmentLine | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isPlainObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** For two versions of one segment, as when one home purged while another added to it. A blank wins. */
export function unionOfSegments(first: string, second: string): string {
  const lines = new Map<unknown, string>();
  for (const line of [...segmentLinesOf(first), ...segmentLinesOf(second)].filter(
    (one) => one.trim() !== "",
  )) {
    const event = readLine(line);
    const key = event?.id ?? line;
    if (!lines.has(key) || event?.payload === null) lines.set(key, line);
  }
  return [...lines.values()].map((line) => `${line}\n`).join("");
}

/** As the log blanks a purged record: every payload but the tombstone's, and the digests of requests. An id may be one event's. */
export function blanked(text: string, ids: ReadonlySet<string>): string {
  return text.replace(/^.*"record": ?"([^"]+)".*$/gm, (line: string, record: string) => {
    if (!ids.has(record) && !ids.has(/"id": ?"([^"]+)"/.exec(line)?.[1] ?? "")) return line;
    const event = readLine(line.replace(/^\ufeff/, ""));
    // A damaged line stays one, so that it is still reported.
    if (!event) return line.replace(/"(?:payload|idempotency)":.*/, "");
    if (event.payload === null || String(event.type).endsWith(".purged")) return line;
    return lineOf(blankLine(event));
  });
}

export function blankLine(event: SegmentLine): SegmentLine {
  const idempotency = isPlainObject(event.idempotency) ? { ...event.idempotency, request: null } : undefined;
  return { ...event, idempotency, payload: null };
}

/** JSON leaves two line separators raw, at which other readers would split it. */
export function lineOf(event: object): string {
  return JSON.stringify(event).replace(/[\u2028\u2029]/g, (mark) => `\\u${mark.charCodeAt(0).toString(16)}`);
}
