import { DatabaseError } from "pg";
import { messageOf, RookeryError, systemCode } from "../../core/errors.js";

export function busy(what: string): RookeryError {
  return new RookeryError(
    "busy",
    `The wait for ${what} ran out.`,
    "Retry; a rebuild or an import takes a while.",
  );
}

export function closed(): RookeryError {
  return new RookeryError("wrong_state", "This store is closed.", "Open it again.");
}

/**
 * A failure of the driver in the user's terms. It keeps no cause and few messages, since PostgreSQL
 * quotes rows and values in its errors, and a mistyped URL puts a password where a name should be.
 */
export function explain(error: unknown): RookeryError {
  if (error instanceof RookeryError) return error;
  if (!(error instanceof DatabaseError)) {
    const message = messageOf(error);
    if (message === "timeout exceeded when trying to connect") return busy("a connection to PostgreSQL");
    if (/SASL|SSL|certificate/.test(message))
      return storage(
        "Signing in to PostgreSQL failed, for lack of a password or over TLS.",
        "Check the database URL and its sslmode.",
      );
    return unreachable(
      systemCode(error) ?? (/timeout/.test(message) ? "no answer in time" : "connection lost"),
    );
  }
  const { code = "", constraint } = error;
  const state = `SQLSTATE ${code}`;
  if (/^(?:08|57P|25P0[34])/.test(code)) return unreachable(state);
  if (code === "53300") return busy("a connection to PostgreSQL, which has too many,");
  if (["55P03", "57014", "40001", "40P01"].includes(code)) return busy("another writer");
  if (code === "53100")
    return new RookeryError(
      "disk_full",
      "PostgreSQL's disk is full.",
      "Free some space, then retry. Everything stored before is safe.",
    );
  if (code === "54000")
    return new RookeryError(
      "over_limit",
      "The id of a record or an actor is too long for PostgreSQL to index.",
      "Keep ids under 1,000 bytes.",
    );
  if (code.startsWith("28"))
    return storage(`PostgreSQL refused the user or the password (${state}).`, "Check the database URL.");
  if (code === "3D000")
    return storage("PostgreSQL has no such database.", "Create it, or check the database URL.");
  if (code === "25006")
    return storage("The database is read-only.", "Point the database URL at the primary.");
  // Messages of this class name only tables, columns and rights.
  const reason = code.startsWith("42") ? error.message : constraint;
  return storage(
    `PostgreSQL refused a statement (${state}${reason ? `: ${reason}` : ""}).`,
    "Its log has the details.",
  );
}

export function storage(problem: string, nextStep: string): RookeryError {
  return new RookeryError("storage", problem, nextStep);
}

function unreachable(reason: string): RookeryError {
  return new RookeryError(
    "unreachable",
    `PostgreSQL cannot be reached (${reason}).`,
    "Retry when it is back. A write that was under way may have been stored, so keep its idempotency key.",
  );
}
