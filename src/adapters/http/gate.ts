import { isName } from "../../core/names.js";
import type { TokenHolder } from "../../features/team/access.js";
import { lastAnswer } from "../../features/team/repeats.js";
import { authenticate, type SignIn, unauthorized } from "../../features/team/tokens.js";
import { Accounts } from "../../store/accounts.js";
import type { Sql } from "../../store/database.js";
import { HEADERS } from "../api/protocol.js";
import { bearerOf } from "./api-routes.js";
import { CheckedCredential } from "./credential.js";
import type { HttpExchange, Site } from "./site.js";

/** Who is calling, by the Authorization header alone. */
export async function credentialOf(
  { workspaces, provider }: Site,
  exchange: HttpExchange,
): Promise<CheckedCredential> {
  const { bearer, workspace } = claimOf(exchange);
  // A signature stays good, so a later check never waits for the provider.
  let signIn: Promise<SignIn> | undefined;
  const verify = provider && ((token: string) => (signIn ??= provider.verify(token)));
  const lookUp = (sql: Sql = workspaces.database): Promise<TokenHolder> =>
    authenticate(new Accounts(sql, workspace), workspace, bearer, new Date(), verify);
  const first = await lookUp();
  return new CheckedCredential(bearer, first, async (sql) => {
    const caller = await lookUp(sql);
    if (caller.member !== first.member) throw unauthorized("That login is now another member's.");
    return caller;
  });
}

/** For the retry of a call that used up its own token, whose answer may have been lost. */
export async function answerForSpent({ workspaces }: Site, exchange: HttpExchange): Promise<unknown> {
  const { req } = exchange;
  const key = req.header(HEADERS.key);
  if (!key || req.method !== "POST") return undefined;
  const { bearer, workspace } = claimOf(exchange);
  return lastAnswer(workspaces.database, workspace, {
    name: req.path.split("/").at(-1)!,
    proof: bearer,
    key,
  });
}

function claimOf(exchange: HttpExchange): { bearer: string; workspace: string } {
  const bearer = bearerOf(exchange);
  if (bearer === undefined) throw unauthorized("The request has no bearer token.");
  const workspace = exchange.req.param("workspace") ?? "";
  if (!isName(workspace)) throw unauthorized("No workspace can have that name.");
  return { bearer, workspace };
}
