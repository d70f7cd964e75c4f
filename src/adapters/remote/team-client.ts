import { randomUUID } from "node:crypto";
import { RookeryError } from "../../core/errors.js";
import { parseInput } from "../../engine/input.js";
import { sendOnce } from "../../engine/send-once.js";
import { noting } from "../../engine/unfinished.js";
import { loadTeamOperation, type TeamOperationName, type TeamResultOf } from "../../features/team/table.js";
import { unfinishedCall } from "../../machine/unfinished.js";
import { type Acting, bearerFor } from "./acting.js";
import { checkedBackend } from "./address.js";
import { type Backend, readBackend } from "./backend.js";
import { ServerConnection } from "./connection.js";

export type TeamClient = <Name extends TeamOperationName>(
  name: Name,
  input?: unknown,
) => Promise<TeamResultOf<Name>>;

/** A header holds nothing else. */
const PLAIN_KEY = /^[!-~]+$/;

/** For the operations that only a server has. `home` notes a `token.create` until it is answered. */
export function teamClient(backend: Backend, acting: Acting, home: string): TeamClient {
  const link = new ServerConnection(checkedBackend(backend));
  const bearer = bearerFor(link, acting);
  async function call(name: TeamOperationName, given: unknown): Promise<unknown> {
    const { fields, unsafeToRepeat } = await loadTeamOperation(name);
    if (!("idempotencyKey" in fields)) return link.call(bearer, name, given);
    const input = parseInput(fields, given);
    const send = (key?: string): Promise<unknown> => link.call(bearer, name, input, key);
    const { idempotencyKey: own } = input;
    if (typeof own === "string") return send(PLAIN_KEY.test(own) ? own : undefined);
    if (!unsafeToRepeat) return send(randomUUID());
    const notes = unfinishedCall(home);
    const content = [backend.workspace, name, input];
    return noting(notes, () => sendOnce(notes, { content, newKey: randomUUID(), send }));
  }
  return call as TeamClient;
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
