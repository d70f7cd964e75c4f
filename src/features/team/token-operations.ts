import { type Actor, memberPrincipal } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { quote } from "../../core/text.js";
import {
  asFlag,
  choice,
  duration,
  flag,
  idempotencyKey,
  nonBlankText,
  type Parsed,
  phrase,
  required,
} from "../../engine/fields.js";
import { readActorId } from "../agents/index.js";
import { readDuration } from "../work/index.js";
import {
  INVITATION,
  principalOf,
  type Role,
  requireScope,
  SCOPES,
  scopeWithin,
  type TokenHolder,
  type TokenScope,
} from "./access.js";
import { enrolAgent } from "./enrol.js";
import { type TeamContext, type TeamHost, teamOperation } from "./operation.js";
import { type Grant, issue, mint, type NewToken, summaryOf, unauthorized } from "./tokens.js";

export interface Identity {
  readonly workspace: string;
  readonly actor: Actor;
  readonly member: string;
  readonly role: Role;
  readonly scope: TokenScope;
  /** Of the credential. */
  readonly expires: string;
}

export const TOKEN_FIELDS = {
  agent: asFlag(phrase("For this agent of the member's, which is made if it is new. Else for the human"), {
    placeholder: "AGENT",
  }),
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
  unsafeToRepeat: true,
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

/** For a member who is known to be entitled to it. */
export async function grantToken(
  host: TeamHost,
  {
    member,
    role,
    lastsMs: most,
    credential: maker,
    blank,
  }: Pick<TokenHolder, "member" | "role"> & Partial<TokenHolder> & Pick<Grant, "blank">,
  input: Omit<Parsed<typeof TOKEN_FIELDS>, "scope"> & { scope?: TokenScope },
): Promise<NewToken> {
  const { accounts, workspace, now } = host;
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
  const agent = input.agent && (await enrolAgent(host, member, readActorId(input.agent, "agent"), true));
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
