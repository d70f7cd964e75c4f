import { asRookeryError, hasCode, RookeryError } from "../../core/errors.js";
import { requireScope, type TokenHolder, type TokenScope } from "../../features/team/access.js";
import type { Sql } from "../../store/database.js";

/** A call that runs straight through is not checked between its reads. */
const TRUSTED_MS = 100;

/** What a call asks before it goes on. Both throw if its caller may no longer make it. */
export interface Recheck {
  /** Inside a transaction it needs the `sql` that goes with it. */
  now(sql?: Sql): Promise<void>;
  ifStale(): Promise<void>;
}

/** A request's bearer token. The request may outlast it, so it is looked up again, in the database that all processes share. */
export class CheckedCredential {
  /** What the caller alone knows, and sends again with a retry. */
  readonly proof: string;
  readonly #lookUp: (sql?: Sql) => Promise<TokenHolder>;
  #caller: TokenHolder;
  #checkedAt = performance.now();

  constructor(proof: string, caller: TokenHolder, lookUp: (sql?: Sql) => Promise<TokenHolder>) {
    this.proof = proof;
    this.#caller = caller;
    this.#lookUp = lookUp;
  }

  /** As of the last check. The role and the scope may change, and the actor never does. */
  get caller(): TokenHolder {
    return this.#caller;
  }

  recheckFor(needed: TokenScope): Recheck {
    const now = async (sql?: Sql): Promise<void> => {
      const started = performance.now();
      this.#caller = await this.#lookUp(sql).catch((error: unknown) => {
        this.#checkedAt = -Infinity;
        throw hasCode(error, "unauthorized") ? lapsed(asRookeryError(error)) : error;
      });
      this.#checkedAt = started;
      requireScope(this.#caller, needed);
    };
    return {
      now,
      ifStale: async () =>
        performance.now() - this.#checkedAt > TRUSTED_MS ? now() : requireScope(this.#caller, needed),
    };
  }
}

/** Tells the client that the token was good when the call began, so that a renewed one is worth another try. */
function lapsed({ code, problem, nextStep }: RookeryError): RookeryError {
  return new RookeryError(code, problem, nextStep, { details: { lapsed: true } });
}
