import type { Principal } from "../../core/actors.js";
import type { Fields, Parsed } from "../../engine/fields.js";
import type { Context } from "../../engine/operation.js";
import type { Accounts } from "../../store/accounts.js";
import type { Sql } from "../../store/database.js";
import type { TokenHolder, TokenScope } from "./access.js";
import type { Blank } from "./tokens.js";

/** One workspace of a server. */
export interface TeamHost {
  readonly workspace: string;
  readonly accounts: Accounts;
  readonly sql: Sql;
  readonly now: Date;
  /** Works on its log. */
  readonly as: <Result>(principal: Principal, work: (context: Context) => Promise<Result>) => Promise<Result>;
}

export interface TeamContext extends TeamHost {
  readonly caller: TokenHolder;
  /** `sql`, also after the caller's token has ended. */
  readonly unchecked: Sql;
  /** For the token that the call makes, if every try of it must make the same. */
  readonly blank?: Blank;
}

/** One that only a server has. Its route, flags and schemas come from this, as for any other. */
export interface TeamOperation<Of extends Fields = Fields, Result = unknown> {
  readonly summary: string;
  readonly fields: Of;
  readonly readOnly: boolean;
  /** It gets ten times the usual time. */
  readonly takesLong?: boolean;
  /** Afterwards there are records to embed. */
  readonly addsRecords?: boolean;
  /** Made again with a new key it would act twice, so the client notes its key until it is answered. */
  readonly unsafeToRepeat?: boolean;
  /** The least that the caller needs. */
  readonly scope: TokenScope;
  /** The field of its result that may hold a new token. */
  readonly secret?: "token" | "invitation";
  /** Whether it ends the token that it is called with. */
  spends?(caller: TokenHolder, input: Parsed<Of>): boolean;
  run(context: TeamContext, input: Parsed<Of>): Promise<Result>;
}

export function teamOperation<Of extends Fields, Result>(
  definition: TeamOperation<Of, Result>,
): TeamOperation<Of, Result> {
  return definition;
}
