import type { Recall } from "../../core/usage.js";
import type { RecallNotes } from "../../features/memory/port.js";

/** About what one takes in a home's file, so that they are rolled up as often. */
const BYTES_EACH = 100;
const MOST_KEPT = 1000;

/** One call's view of the recalls that a process has not logged yet. Its own count once it is `kept`: it may be made again. */
export function notesOver(shared: Recall[]): RecallNotes & { keep(): void } {
  const own: Recall[] = [];
  return {
    add: (recall) => void own.push(recall),
    read: (ids) => [...shared, ...own].filter((recall) => ids?.some((id) => recall.ids.includes(id)) ?? true),
    bytes: () => shared.length * BYTES_EACH,
    clear() {
      shared.length = own.length = 0;
    },
    keep() {
      shared.push(...own.splice(0));
      shared.splice(0, shared.length - MOST_KEPT);
    },
  };
}
