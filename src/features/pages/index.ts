// What other features may import.

export { refreshInScope } from "./around.js";
export { followDecisions } from "./decision-entries.js";
export { followPages } from "./follow.js";
export {
  absenceOf,
  loggedAs,
  type PagesHere,
  pagesHere,
  readablePages,
  untrustedSections,
  withSections,
} from "./here.js";
export { restorePage } from "./operations.js";
export { projectOff, switchOn } from "./project-memory.js";
export { refresh, refreshIfAble } from "./refresh.js";
export { recordNamedBy } from "./rules/decisions.js";
export { withoutErased } from "./rules/erased.js";
export { bothEnds, fairShares, quotedLines, sizeOf } from "./rules/excerpt.js";
export { bytesToLoad, conflictIn } from "./rules/findings.js";
export { readIndex } from "./rules/index-page.js";
export { fencedLines, headingOf, linesOf, withoutComments } from "./rules/markdown.js";
export { Texts } from "./rules/packing.js";
export {
  ALWAYS_LOADED,
  INDEX,
  isPageName,
  type LoggedPage,
  named,
  OWN_FOLDER,
  pageKey,
  pageRecordId,
  readPageName,
} from "./rules/page.js";
export { dayIn, sectionsOf, speaksAlone } from "./rules/sections.js";
