// What other features may import.

export { NOTES_FILE, notesFile } from "./files.js";
export { describeFailures, refreshViews } from "./refresh.js";
