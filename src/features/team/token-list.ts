import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { idempotencyKey, nonBlankText, required } from "../../engine/fields.js";
import type { TokenRow } from "../../store/accounts.js";
import { allows, type Role, requireScope, scopeWithin, type TokenHolder, type TokenScope } from "./access.js";
import { type TeamContext, teamOperation } from "./operation.js";
import { summaryOf, type TokenSummary } from "./tokens.js";

// The tokens that a caller oversees, and ending one of them.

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
      requireScope(caller, scopeWithin(row.scope as TokenScope, caller.role, row.agent ?? undefined));
    await accounts.revokeToken(row);
    return { ...summaryOf(row), made: descendantsOf(id, live).map(summaryOf) };
  },
});

function readTokenId(typed: string): string {
  return typed.trim().toUpperCase().replaceAll("\0", "");
}

async function tokensOf({ accounts, caller }: TeamContext): Promise<TokenRow[]> {
  const rows = await accounts.tokens(allows(caller, "admin") ? undefined : caller.member);
  return rows.filter((row) => isOverseen(caller, row));
}

/** An agent has only its own. */
function isOverseen(caller: TokenHolder, { member, agent }: TokenRow): boolean {
  return allows(caller, "admin") || (member === caller.member && (caller.agent ?? agent) === agent);
}

function descendantsOf(id: string, rows: readonly TokenRow[]): TokenRow[] {
  return rows.filter(({ maker }) => maker === id).flatMap((row) => [row, ...descendantsOf(row.id, rows)]);
}
