import { readActorId } from "../agents/identity.js";
import { type Actor, memberPrincipal } from "../core/actors.js";
import { RookeryError } from "../core/errors.js";
import { LIMITS } from "../core/limits.js";
import { quote } from "../core/text.js";
import {
  choice,
  duration,
  flag,
  idempotencyKey,
  nonBlankText,
  type Parsed,
  phrase,
  required,
} from "../operations/fields.js";
import type { TokenRow } from "../store/accounts.js";
import { readDuration } from "../work/duration.js";
import {
  allows,
  type Caller,
  INVITATION,
  principalOf,
  type Role,
  requireScope,
  SCOPES,
  type Scope,
  scopeWithin,
} from "./access.js";
import { enrolAgent } from "./enrol.js";
import { type Premises, type TeamContext, teamOperation } from "./operation.js";
import {
  type Grant,
  issue,
  mint,
  type NewToken,
  summaryOf,
  type TokenSummary,
  unauthorized,
} from "./tokens.js";

export interface Identity {
  readonly workspace: string;
  readonly actor: Actor;
  readonly member: string;
  readonly role: Role;
  readonly scope: Scope;
  /** Of the credential. */
  readonly expires: string;
}

export const TOKEN_FIELDS = {
  agent: phrase("For this agent of the member's, which is made if it is new. Else for the human"),
  scope: choice("As much as the member may do, unless given", SCOPES),
  expires: duration(
    "How long it lasts: 90d unless given, at most 366d, and no longer than the token that makes it was made for",
  ),
};

export const whoami = teamOperation({
  summary: "Show who the server takes you for",
  fields: {},
  readOnly: true,
  scope: INVITATION,
  async run({ caller }): Promise<Identity> {
    const { workspace, member, role, scope, expires } = caller;
    return { workspace, actor: principalOf(caller).actor, member, role, scope, expires };
  },
});

export const createToken = teamOperation({
  summary: "Make a token for yourself or an agent of yours, or trade an invitation for your first",
  fields: { ...TOKEN_FIELDS, idempotencyKey: idempotencyKey() },
  readOnly: false,
  scope: INVITATION,
  secret: "token",
  spends: ({ scope }) => scope === INVITATION,
  async run(context, input): Promise<NewToken> {
    const { caller } = context;
    if (caller.agent !== undefined)
      throw new RookeryError("forbidden", "An agent cannot make tokens.", "Ask the user to run it.");
    if (caller.scope === INVITATION) return redeem(context, input);
    requireScope(caller, input.scope ?? "read");
    return grantToken(
      context,
      { ...caller, blank: context.blank },
      { ...input, scope: input.scope ?? caller.scope },
    );
  },
});

export const exchangeToken = teamOperation({
  summary: "Get a short-lived token for an agent of yours. It ends with the one that you call with",
  fields: {
    agent: required(nonBlankText("Its id or an alias", LIMITS.labelBytes)),
    create: flag("Make the agent if it is new"),
  },
  readOnly: false,
  scope: "read",
  /** An agent gets no token, and is told who it is. */
  async run(
    context,
    input,
  ): Promise<{ actor: Actor; token?: string; expires: string; isThatAgent: boolean }> {
    const { caller, accounts, workspace, now } = context;
    const { member, credential: parent } = caller;
    const name = readActorId(input.agent, "agent");
    if (caller.agent !== undefined) {
      const { actor } = principalOf(caller);
      const meant =
        name === caller.agent ? name : await enrolAgent(context, member, name, false).catch(() => undefined);
      return { actor, expires: caller.expires, isThatAgent: meant === caller.agent };
    }
    const agent = await enrolAgent(context, member, name, input.create === true);
    const lastsMs = Math.min(LIMITS.tokens.exchangedMs, Date.parse(caller.expires) - now.getTime());
    const scope = scopeWithin(caller.scope, caller.role, agent);
    const { token, expires } = await issue(
      accounts,
      workspace,
      { member, agent, scope, lastsMs, parent },
      now,
    );
    return { actor: memberPrincipal(member, agent).actor, token, expires, isThatAgent: true };
  },
});

export const listTokens = teamOperation({
  summary: "List your tokens and your agents', or for an admin everyone's. It never shows a token itself",
  fields: {},
  readOnly: true,
  scope: "read",
  async run(context): Promise<{ items: TokenSummary[] }> {
    const roles = new Map((await context.accounts.members()).map(({ name, role }) => [name, role as Role]));
    const tokens = (await tokensOf(context)).map(summaryOf);
    return {
      items: tokens.map((one) => ({
        ...one,
        scope: scopeWithin(one.scope, roles.get(one.member)!, one.agent),
      })),
    };
  },
});

export const revokeToken = teamOperation({
  summary: "End a token at once",
  fields: {
    id: required(nonBlankText("Its id, as the list of tokens shows it", LIMITS.labelBytes)),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  scope: "read",
  spends: ({ credential }, { id }) => credential === readTokenId(id),
  /** `made` has the tokens that came from it and go on working. */
  async run(context, input): Promise<TokenSummary & { made: TokenSummary[] }> {
    const { caller, accounts } = context;
    const [id, live] = [readTokenId(input.id), await tokensOf(context)];
    const revoked = await accounts.revokedToken(id);
    const row = [...live, ...(revoked && isOverseen(caller, revoked) ? [revoked] : [])].find(
      (one) => one.id === id,
    );
    // What was typed may be the token itself, so it is not repeated.
    if (!row)
      throw new RookeryError(
        "not_found",
        "You have no token with that id.",
        "`rookery token list` shows them all.",
      );
    // A narrow token must not lock its member out. An admin's own are no different.
    if (row.id !== caller.credential && row.member === caller.member)
      requireScope(caller, scopeWithin(row.scope as Scope, caller.role, row.agent ?? undefined));
    await accounts.revokeToken(row);
    return { ...summaryOf(row), made: descendantsOf(id, live).map(summaryOf) };
  },
});

/** For a member who is known to be entitled to it. */
export async function grantToken(
  premises: Premises,
  {
    member,
    role,
    lastsMs: most,
    credential: maker,
    blank,
  }: Pick<Caller, "member" | "role"> & Partial<Caller> & Pick<Grant, "blank">,
  input: Omit<Parsed<typeof TOKEN_FIELDS>, "scope"> & { scope?: Scope },
): Promise<NewToken> {
  const { accounts, workspace, now } = premises;
  const lastsMs = lifeOf(input, most);
  const live = (await accounts.tokens(member)).filter(
    ({ id, expires }) => id !== blank?.id && expires > now.toISOString(),
  );
  if (live.length >= LIMITS.tokens.count)
    throw new RookeryError(
      "over_limit",
      `${quote(member)} has ${live.length} tokens, which is the most.`,
      "Revoke some first.",
    );
  const agent = input.agent && (await enrolAgent(premises, member, readActorId(input.agent, "agent"), true));
  const scope = scopeWithin(input.scope ?? "admin", role, agent);
  return issue(accounts, workspace, { member, agent, scope, lastsMs, maker, blank }, now);
}

async function redeem(
  { caller, accounts, workspace, now, blank }: TeamContext,
  input: Parsed<typeof TOKEN_FIELDS>,
): Promise<NewToken> {
  if (input.agent !== undefined || input.scope !== undefined)
    throw new RookeryError(
      "invalid_input",
      "An invitation gives only the member's own token.",
      "Get that first, and make others with it.",
    );
  // The role limits it at each use, so it follows a promotion.
  const grant: Grant = { member: caller.member, scope: "admin", lastsMs: lifeOf(input), blank };
  const { token, hash, row } = mint(grant, now);
  const isTraded = await accounts.replaceToken({ id: caller.credential, scope: INVITATION }, hash, row);
  // Another try of this same call may have come first.
  if (!isTraded && !(await accounts.tokenWith(hash))) throw unauthorized("The invitation has been used.");
  return { token, workspace, ...summaryOf(row), scope: scopeWithin("admin", caller.role, undefined) };
}

/** A token that was made for a short time must not be the way to a longer one. */
function lifeOf({ expires }: { expires?: string }, most: number = LIMITS.tokens.mostMs): number {
  return expires === undefined
    ? Math.min(LIMITS.tokens.usualMs, most)
    : readDuration(expires, "expires", most);
}

function readTokenId(typed: string): string {
  return typed.trim().toUpperCase().replaceAll("\0", "");
}

async function tokensOf({ accounts, caller }: TeamContext): Promise<TokenRow[]> {
  const rows = await accounts.tokens(allows(caller, "admin") ? undefined : caller.member);
  return rows.filter((row) => isOverseen(caller, row));
}

/** An agent has only its own. */
function isOverseen(caller: Caller, { member, agent }: TokenRow): boolean {
  return allows(caller, "admin") || (member === caller.member && (caller.agent ?? agent) === agent);
}

function descendantsOf(id: string, rows: readonly TokenRow[]): TokenRow[] {
  return rows.filter(({ maker }) => maker === id).flatMap((row) => [row, ...descendantsOf(row.id, rows)]);
}
