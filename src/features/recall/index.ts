// What other features may import.

export { DUE } from "./beyond-matches.js";
export type { Hit } from "./hits.js";
export { recall } from "./operations.js";
export { checkSemantic } from "./semantic/manage.js";
export { showHits } from "./text.js";
