import { RookeryError } from "../core/errors.js";
import type { TeamOperationName, TeamResultOf } from "../team/table.js";
import { type Acting, bearerFor } from "./acting.js";
import { checkedBackend } from "./address.js";
import { type Backend, readBackend } from "./backend.js";
import { Link } from "./link.js";

export type TeamClient = <Name extends TeamOperationName>(
  name: Name,
  input?: unknown,
) => Promise<TeamResultOf<Name>>;

/** For the operations that only a server has. */
export function teamClient(backend: Backend, acting: Acting): TeamClient {
  const link = new Link(checkedBackend(backend));
  const bearer = bearerFor(link, acting);
  return (name, input) => link.call(bearer, name, input);
}

export function requireBackend(home: string): Backend {
  const backend = readBackend(home);
  if (backend) return backend;
  throw new RookeryError(
    "wrong_state",
    "This home is local, and that needs a server.",
    "Run `rookery backend use remote --url URL --workspace NAME` first, also beside the server.",
  );
}
