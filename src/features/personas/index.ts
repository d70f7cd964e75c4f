// What other features may import.

export { openCatalog, personaIds, unknownPersona, wasRemoved } from "./catalog.js";
export { KEEPER, RESEARCHER } from "./rules/built-in.js";
export { INDEX_FILE, INSTALLED, SYNCED } from "./rules/layout.js";
export { LEARNED_FILE, PACK_NAME } from "./rules/pack-pages.js";
export { whosePattern } from "./rules/patterns.js";
export { boundsOf, readPersona, withoutCode, writePersona } from "./rules/persona.js";
export { resourcesOf } from "./rules/resources.js";
export { savePersona } from "./save.js";
