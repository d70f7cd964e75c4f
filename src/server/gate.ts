import { isName } from "../api/protocol.js";
import { Accounts } from "../store/accounts.js";
import type { Caller } from "../team/access.js";
import { authenticate, unauthorized } from "../team/tokens.js";
import { bearerOf } from "./api-routes.js";
import type { Exchange, Site } from "./site.js";

/** Who is calling, by the Authorization header alone. */
export async function callerOf({ workspaces, provider }: Site, exchange: Exchange): Promise<Caller> {
  const bearer = bearerOf(exchange);
  if (bearer === undefined) throw unauthorized("The request has no bearer token.");
  const workspace = exchange.req.param("workspace") ?? "";
  if (!isName(workspace)) throw unauthorized("No workspace can have that name.");
  const accounts = new Accounts(workspaces.database, workspace);
  return authenticate(
    accounts,
    workspace,
    bearer,
    new Date(),
    provider && ((token) => provider.verify(token)),
  );
}
