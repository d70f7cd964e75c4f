import type { TeamOperation } from "./operation.js";

/** What a server has beside the operations that every home has. */
export const TEAM_OPERATIONS = {
  whoami: async () => (await import("./token-operations.js")).whoami,
  "token.create": async () => (await import("./token-operations.js")).createToken,
  "token.exchange": async () => (await import("./token-operations.js")).exchangeToken,
  "token.list": async () => (await import("./token-list.js")).listTokens,
  "token.revoke": async () => (await import("./token-list.js")).revokeToken,
  "member.add": async () => (await import("./members.js")).addMember,
  "member.list": async () => (await import("./members.js")).listMembers,
  "member.set": async () => (await import("./members.js")).setMember,
  "member.remove": async () => (await import("./members.js")).removeMember,
  "move.status": async () => (await import("./move.js")).moveStatus,
  "move.begin": async () => (await import("./move.js")).beginMove,
  "move.stage": async () => (await import("./move.js")).stageBatch,
  "move.abandon": async () => (await import("./move.js")).abandonMove,
  "move.commit": async () => (await import("./move.js")).commitMove,
} satisfies Record<string, () => Promise<TeamOperation>>;

export type TeamOperationName = keyof typeof TEAM_OPERATIONS;
export type TeamResultOf<Name extends TeamOperationName> = Awaited<
  ReturnType<Awaited<ReturnType<(typeof TEAM_OPERATIONS)[Name]>>["run"]>
>;

export function isTeamOperation(name: string): name is TeamOperationName {
  return Object.hasOwn(TEAM_OPERATIONS, name);
}

export function loadTeamOperation(name: TeamOperationName): Promise<TeamOperation> {
  return TEAM_OPERATIONS[name]();
}
