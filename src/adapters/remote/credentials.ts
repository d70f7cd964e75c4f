import { RookeryError } from "../../core/errors.js";
import type { Backend } from "./backend.js";
import type { Bearer } from "./connection.js";

/** A token that a caller gave, or `ROOKERY_TOKEN`. It comes before any other, and is never stored. */
export function givenToken(given?: string): Bearer | undefined {
  const token = (given ?? process.env.ROOKERY_TOKEN)?.trim();
  if (!token) return undefined;
  if (/^[\w.~+/=-]+$/.test(token)) return async () => token;
  throw new RookeryError(
    "unauthorized",
    "The token has a character that no token has.",
    "Copy it again, without quotes or spaces.",
  );
}

/** The credential to start from: the agent's own if there is one, or else the member's. */
export async function credentialFor(
  backend: Backend,
  agent: string | undefined,
  given?: string,
): Promise<Bearer> {
  return givenToken(given) ?? (await import("./keychain/bearer.js")).storedBearer(backend, agent);
}
