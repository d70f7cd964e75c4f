// What other features may import.

export { cutImportsAt } from "./cut.js";
export { guardCell } from "./formats/cells.js";
export { FOLDERS, isIntact, sealed, sealedId } from "./formats/markdown/seal.js";
export { piecesWithin } from "./formats/pieces.js";
export { eventsOfFile, withFiles } from "./home-files/events.js";
export type { HomeFile } from "./port.js";
