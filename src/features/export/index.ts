// What other features may import.

export { fileEventsOf } from "./home-files.js";
