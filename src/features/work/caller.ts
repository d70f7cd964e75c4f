import { defined } from "../../core/objects.js";
import type { Context } from "../../engine/operation.js";
import type { Caller } from "./todos/claims.js";

export function callerOf({ principal, scope, now }: Context): Caller {
  return { by: principal, holder: { actor: principal.actor, worker: defined(scope.worker()) }, now };
}
