import { actorName } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { plainId } from "../../features/agents/identity.js";
import type { TeamResultOf } from "../../features/team/table.js";
import type { Bearer, ServerConnection } from "./connection.js";
import { credentialFor } from "./credentials.js";

export interface Acting {
  readonly agent?: string;
  /** The agent is a harness's, and not one that a person named. It is made if it is new, and gives way to a token's own. */
  readonly implied: boolean;
  /** An agent that a person named is made too. */
  readonly creates?: boolean;
  readonly token?: string;
}

/** The server takes the actor from the token alone, so a member's token is exchanged for one of the agent's. */
export function bearerFor(
  link: ServerConnection,
  { agent, implied, creates = implied, token }: Acting,
): Bearer {
  let credential: Bearer | undefined;
  const own: Bearer = async (refused) =>
    (credential ??= await credentialFor(link.backend, agent, token))(refused);
  if (agent === undefined) return own;

  const exchange = async (): Promise<string | undefined> => {
    const got = await link.call<TeamResultOf<"token.exchange">>(own, "token.exchange", {
      agent,
      create: creates,
    });
    if (got.token !== undefined || implied || got.isThatAgent) return got.token;
    throw new RookeryError(
      "forbidden",
      `The token is that of ${actorName(got.actor)}, so it cannot act as ${agent}.`,
      `Act as ${plainId(got.actor.id)}, or use the member's own token.`,
    );
  };
  let exchanged: Promise<string | undefined> | undefined;
  return async (refused) => {
    const known = exchanged;
    if (refused !== undefined && refused === (await known) && exchanged === known) exchanged = undefined;
    exchanged ??= exchange().catch((error: unknown) => {
      exchanged = undefined;
      throw error;
    });
    return (await exchanged) ?? own(refused);
  };
}
