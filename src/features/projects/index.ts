// What other features may import.

export { enterProject, requireCheckout, type SeenProject, seeProject } from "./enter.js";
export { placesInScope, projectsOf } from "./neighbours.js";
export type { Checkout, PageFile, PageFolder, SkippedFile } from "./port.js";
export {
  type Marks,
  matchProjects,
  mergeMarks,
  NO_MARKS,
  type Project,
  remoteMark,
  repositoryName,
} from "./project.js";
export {
  allProjects,
  findProject,
  projectName,
  projectsHere,
  projectsInScope,
  visibleProjects,
} from "./scope.js";
export { isInUse, settingsOf } from "./settings/here.js";
export { setSwitches } from "./settings/operations.js";
export {
  decideSwitch,
  decideThresholds,
  HOOK_SWITCHES,
  projectsWithout,
  type Settings,
  settingsRecordId,
  settingsType,
  switchOf,
  type Thresholds,
  thresholdsOf,
} from "./settings/rules.js";
export { makeOwnFolder, waitsForTrust } from "./trust/own-folders.js";
export { OWN_PERSONAS, PERSONAS, type TrustedPart, untrusted, waitingLine } from "./trust/rules.js";
export { standingOf } from "./trust/verdicts.js";
