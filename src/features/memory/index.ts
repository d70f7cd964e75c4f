// What other features may import.

export { anchorsIn, IN_A_HURRY_MS } from "./anchors/state.js";
export { isOwnFolder, retireVariant } from "./audience.js";
export { CONTENT_FIELDS, PLACEMENT_FIELDS, readContent, readPlacement } from "./content.js";
export { findMemory, readableMemory } from "./find.js";
export { neighboursOf } from "./links/graph.js";
export { addLink, findSeveral, linksOf, passLinks } from "./links/operations.js";
export { rollUp, usageOf } from "./links/usage.js";
export {
  type MemoryRecord,
  type MemorySummary,
  type Outcome,
  outcomeOf,
  presentWhole,
  summarise,
} from "./present.js";
export { type Remembered, remember } from "./remember.js";
export { withProgress } from "./remember-many.js";
export {
  credited,
  decideCreate,
  decideForget,
  decideMove,
  decidePurge,
  decideRevise,
  decideSupersede,
  decideUnforget,
  edit,
  namedForTeam,
  requireMemoryVersion,
} from "./rules/decide.js";
export type { MemoryChange } from "./rules/events.js";
export { labelOf, STALE } from "./rules/label.js";
export { decideLink, requireCurrent } from "./rules/links.js";
export {
  CONFIDENCES,
  type Confidence,
  type Content,
  EVERY_PERSONA,
  type FileAnchor,
  type Memory,
  OPTIONAL_FIELDS,
  type Recallable,
  readersOf,
  STATUSES,
  statusOf,
  successorOf,
} from "./rules/memory.js";
export { personaId } from "./rules/persona-id.js";
export { findProposal, isProposal, type Proposal } from "./rules/pins.js";
export { isPinnedFor, isUnsharedPin, placeRevised } from "./rules/placement.js";
export { renderMemories } from "./rules/render.js";
export { isRestatement, union } from "./rules/restate.js";
export { endOfSlot, keyDigestOf, slotOf } from "./rules/scope.js";
export { memoryType } from "./rules/type.js";
export { usageType } from "./rules/usage-type.js";
export { valueOfKey } from "./same-memory.js";
export { save } from "./save.js";
export { SCOPE_FIELDS, searchSpaceOf, selectMemories } from "./select.js";
export { showMemory, showMemoryOutcome, showRemembered, showWholeMemory } from "./text.js";
