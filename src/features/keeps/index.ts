// What other features may import.

export { withKeeps } from "./choose.js";
export { configOf } from "./git/config.js";
export { keepOfAgent, readKeeps } from "./git/keep.js";
export { gitFolderOf, MIRROR_FOLDER, OWN_FOLDER } from "./git/layout.js";
export { readLedger, saveLedger } from "./git/ledger.js";
export { actorsIn, renamed } from "./git/people.js";
export { findingsIn } from "./git/secret-gate.js";
export { asOf, isRecordOf, projectsOf } from "./git/sharing.js";
export { cappedFiles, describeSize, isNear, readCapped, spellingsOf } from "./git/size-gate.js";
export { pull } from "./pull.js";
export { checkKeeps } from "./upkeep.js";
