import { createHmac, hash, randomBytes } from "node:crypto";
import { ulid } from "ulid";
import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { quote } from "../../core/text.js";
import { AccountReceipts, type ReceiptRow } from "../../store/account-receipts.js";
import { Accounts } from "../../store/accounts.js";
import type { Sql } from "../../store/database.js";
import { type Role, scopeWithin, type TokenScope } from "./access.js";
import type { TeamContext, TeamOperation } from "./operation.js";
import { type Blank, blankOf, isOwnToken, summaryOf } from "./tokens.js";

// A call on tokens or members with an idempotency key is done once, and a retry gets the same token. No secret is
// stored for that: the token follows from a seed in the receipt, and from the caller's own token and key.

export interface Repeatable {
  readonly name: string;
  /** The caller's bearer token. */
  readonly proof: string;
  readonly key: string;
}

export async function runOnce(
  context: TeamContext,
  operation: TeamOperation,
  call: Repeatable,
  input: Record<string, unknown>,
): Promise<unknown> {
  const { caller, accounts, now } = context;
  const receipts = new AccountReceipts(context.sql, context.workspace);
  const request = hash("sha256", JSON.stringify([call.name, input]));
  const receipt = await receipts.open({
    // A provider's token may be renewed between two tries.
    id: receiptId(isOwnToken(call.proof) ? call.proof : caller.credential, call.key),
    request,
    token: ulid(),
    seed: randomBytes(32).toString("base64url"),
    spends: operation.spends?.(caller, input) ? call.name : null,
    created: now.toISOString(),
  });
  if (receipt.request !== request)
    throw new RookeryError(
      "idempotency_conflict",
      `The idempotency key ${quote(call.key)} was already used for a different request.`,
      "Use a new key, or repeat the first request exactly.",
    );

  const blank = blankFor(receipt, call);
  const { secret } = operation;
  // Where the caller's token was renewed, the secret differs from the one in the answer that was lost.
  const isMade = secret !== undefined && (await accounts.rehashToken(blank.id, blank.hash)) !== undefined;
  if (receipt.result !== null) {
    const result = JSON.parse(receipt.result) as Record<string, unknown>;
    if (secret === undefined || !(secret in result)) return result;
    if (isMade) return { ...result, [secret]: blank.token };
    throw new RookeryError(
      "wrong_state",
      `That request was done before, and its ${secret} has ended since.`,
      "Use a new idempotency key.",
    );
  }
  const result = (await operation.run({ ...context, blank }, input)) as Record<string, unknown>;
  const kept = secret !== undefined && secret in result ? { ...result, [secret]: null } : result;
  // The work is done, also if the caller's token has ended with it, so this goes past the check of that.
  await new AccountReceipts(context.unchecked, context.workspace).finish(receipt.id, JSON.stringify(kept));
  return result;
}

/** What a call that used up its own token answered: an invitation's trade, or a token's revoking itself. */
export async function lastAnswer(sql: Sql, workspace: string, call: Repeatable): Promise<unknown> {
  if (!isOwnToken(call.proof)) return undefined;
  const receipt = await new AccountReceipts(sql, workspace).find(receiptId(call.proof, call.key.trim()));
  if (receipt?.spends !== call.name || Date.now() - Date.parse(receipt.created) > LIMITS.repeatMs)
    return undefined;
  if (call.name !== "token.create") return JSON.parse(receipt.result ?? "null") ?? undefined;
  // From the token itself, which is there also if the server died before it had noted the result.
  const blank = blankFor(receipt, { ...call, key: call.key.trim() });
  const row = await new Accounts(sql, workspace).tokenWith(blank.hash);
  if (!row) return undefined;
  const scope = scopeWithin(row.scope as TokenScope, row.role as Role, undefined);
  return { token: blank.token, workspace, ...summaryOf(row), scope };
}

function receiptId(holder: string, key: string): string {
  return hash("sha256", JSON.stringify([holder, key]));
}

function blankFor({ token: id, seed }: ReceiptRow, { proof, key }: Repeatable): Blank {
  return blankOf(id, createHmac("sha256", proof).update(`${seed} ${key}`).digest());
}
