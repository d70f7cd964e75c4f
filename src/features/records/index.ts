// What other features may import.

export { isPurged, RECORD_TYPES } from "./any-record.js";
export { rendered } from "./render.js";
export { showOutcome, showSummary } from "./text.js";
