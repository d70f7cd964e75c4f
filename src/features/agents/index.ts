// What other features may import.

export {
  AGENT_DETAILS,
  type AgentChange,
  agentType,
  decideAliases,
  decideArchived,
  decideCreateAgent,
  decideDescribe,
  requireKeeper,
} from "./agent-type.js";
export {
  type Agent,
  agentRecordId,
  isActorId,
  OWN_HUMAN,
  plainId,
  readActorId,
  SELF,
  unknownAgent,
} from "./identity.js";
export {
  allAgents,
  findAgent,
  findAssignee,
  findParty,
  findRecipient,
  knownAgent,
  principalOf,
  REMOVED_MEMBERS,
  removedMembers,
  requireActive,
  speaker,
} from "./parties.js";
export { type Person, personRecordId, personType } from "./person-type.js";
export { setProfile } from "./profile/operations.js";
export { entriesOf, type Profile, personOf, profileKey, profileRecordId } from "./profile/rules.js";
export { decideSet, profileType } from "./profile/type.js";
