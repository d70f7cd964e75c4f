import { memberPrincipal, type Principal } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";

// Who may do what on a server.

export const ROLES = ["admin", "member", "read-only"] as const;
export type Role = (typeof ROLES)[number];

/** Each includes those before it. */
export const SCOPES = ["read", "write", "admin"] as const;
/** An invitation is good only for getting a token, once. */
export const INVITATION = "invitation";
export type TokenScope = (typeof SCOPES)[number] | typeof INVITATION;

/** All that a credential says. Nothing else in a request decides who acts. */
export interface TokenHolder {
  readonly workspace: string;
  readonly member: string;
  readonly role: Role;
  /** Without the member's name. */
  readonly agent?: string;
  /** As far as the role allows it now. */
  readonly scope: TokenScope;
  readonly expires: string;
  /** How long the token was made for. Absent for a sign-in at the provider. */
  readonly lastsMs?: number;
  /** The id of the token, or of the one that it was exchanged for. Rates are counted by this. */
  readonly credential: string;
}

const WIDEST: Record<Role, TokenScope> = { admin: "admin", member: "write", "read-only": "read" };

function rankOf(scope: TokenScope): number {
  return [INVITATION, ...SCOPES].indexOf(scope);
}

/** As much of `wanted` as a role allows. No agent manages members. */
export function scopeWithin(wanted: TokenScope, role: Role, agent: string | undefined): TokenScope {
  const limits = [wanted, WIDEST[role], agent === undefined ? "admin" : "write"] as const;
  return limits.reduce((least, scope) => (rankOf(scope) < rankOf(least) ? scope : least));
}

export function allows({ scope }: TokenHolder, needed: TokenScope): boolean {
  return rankOf(scope) >= rankOf(needed);
}

export function requireScope(caller: TokenHolder, needed: TokenScope): void {
  if (allows(caller, needed)) return;
  const { scope, role, member, agent } = caller;
  const refuse = (problem: string, nextStep: string): RookeryError =>
    new RookeryError("forbidden", problem, nextStep);
  if (scope === INVITATION)
    throw refuse(
      "That token is an invitation.",
      "Trade it for your own with `rookery login --with-token`, or `rookery token create`.",
    );
  if (rankOf(WIDEST[role]) < rankOf(needed))
    throw refuse(
      `${member} has the role ${role}, which may not do that.`,
      "Ask one of the workspace's admins.",
    );
  if (agent !== undefined && needed === "admin")
    throw refuse("Only a human can do that.", "Ask the user to run it.");
  throw refuse(
    `That needs a token with the scope ${needed}, and this one has ${scope}.`,
    "Use another token.",
  );
}

export function principalOf(caller: TokenHolder): Principal {
  return { ...memberPrincipal(caller.member, caller.agent), moderates: allows(caller, "admin") };
}
