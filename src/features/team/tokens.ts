import { hash, randomBytes } from "node:crypto";
import { ulid } from "ulid";
import { RookeryError } from "../../core/errors.js";
import { defined } from "../../core/objects.js";
import { toIso } from "../../core/time.js";
import type { Accounts, TokenRow } from "../../store/accounts.js";
import { INVITATION, type Role, scopeWithin, type TokenHolder, type TokenScope } from "./access.js";

const PREFIX = "rook_";

export interface TokenSummary {
  readonly id: string;
  readonly member: string;
  readonly agent?: string;
  readonly scope: TokenScope;
  readonly created: string;
  readonly expires: string;
}

export interface NewToken extends TokenSummary {
  /** It is shown this once. */
  readonly token: string;
  readonly workspace: string;
}

export interface Grant {
  readonly member: string;
  readonly agent?: string;
  readonly scope: TokenScope;
  readonly lastsMs: number;
  readonly parent?: string;
  readonly maker?: string;
  readonly blank?: Blank;
}

/** What an OpenID provider's token proves. */
export interface SignIn {
  /** The names that it knows the person by, the surest first. */
  readonly logins: readonly string[];
  readonly expires: string;
}

/** A token that stands for nobody yet. */
export interface Blank {
  readonly id: string;
  readonly token: string;
  readonly hash: string;
}

/** It is as good as unique and cannot be guessed, so a plain hash protects it. */
export function blankOf(id = ulid(), secret: Buffer = randomBytes(32)): Blank {
  const token = PREFIX + secret.toString("base64url");
  return { id, token, hash: hash("sha256", token) };
}

export function isOwnToken(bearer: string): boolean {
  return bearer.startsWith(PREFIX);
}

export function mint(
  { member, agent, scope, lastsMs, parent, maker, blank = blankOf() }: Grant,
  now: Date,
): Blank & { row: TokenRow } {
  const [created, expires] = [now.toISOString(), toIso(now.getTime() + lastsMs)];
  const origins = { parent: parent ?? null, maker: maker ?? null };
  return {
    ...blank,
    row: { id: blank.id, member, agent: agent ?? null, scope, created, expires, ...origins },
  };
}

export async function issue(
  accounts: Accounts,
  workspace: string,
  grant: Grant,
  now: Date,
): Promise<NewToken> {
  const minted = mint(grant, now);
  // An expired invitation stays, as the sign that its member has never been in.
  await accounts.dropExpired(grant.member, now.toISOString(), INVITATION);
  await accounts.addToken(minted.hash, minted.row);
  return { token: minted.token, workspace, ...summaryOf(minted.row) };
}

export function summaryOf({ id, member, agent, scope, created, expires }: TokenRow): TokenSummary {
  return defined({ id, member, agent: agent ?? undefined, scope: scope as TokenScope, created, expires });
}

/** A workspace that does not exist is refused in the same words as any other. */
export async function authenticate(
  accounts: Accounts,
  workspace: string,
  bearer: string,
  now: Date,
  verify?: (bearer: string) => Promise<SignIn>,
): Promise<TokenHolder> {
  if (verify && !isOwnToken(bearer)) return signedIn(accounts, workspace, await verify(bearer), now);
  const row = await accounts.tokenWith(hash("sha256", bearer));
  if (!row)
    throw unauthorized(
      "This workspace has no such token. It may have been revoked, or be an invitation that was used.",
    );
  if (row.expires <= now.toISOString()) throw unauthorized(`The token expired at ${row.expires}.`);
  const { member, expires } = row;
  const [role, agent] = [row.role as Role, row.agent ?? undefined];
  const scope = scopeWithin(row.scope as TokenScope, role, agent);
  return {
    workspace,
    member,
    role,
    agent,
    scope,
    expires,
    lastsMs: Date.parse(expires) - Date.parse(row.created),
    credential: row.parent ?? row.id,
  };
}

async function signedIn(
  accounts: Accounts,
  workspace: string,
  { logins, expires }: SignIn,
  now: Date,
): Promise<TokenHolder> {
  if (expires <= now.toISOString()) throw unauthorized("The provider's token has expired.");
  for (const login of logins.filter((one) => !one.includes("\0"))) {
    const found = await accounts.memberWithLogin(login);
    if (found?.status !== "active") continue;
    const [member, role] = [found.name, found.role as Role];
    const scope = scopeWithin("admin", role, undefined);
    return { workspace, member, role, scope, expires, credential: `login ${member}` };
  }
  throw new RookeryError(
    "forbidden",
    `You are signed in as ${logins.join(" and ")}, which is no member of this workspace.`,
    "Check the workspace's name, or ask an admin to run `rookery member add NAME --login` with that.",
  );
}

export function unauthorized(problem: string): RookeryError {
  return new RookeryError(
    "unauthorized",
    problem,
    "Run `rookery login`, or set ROOKERY_TOKEN to a token of this workspace.",
  );
}
