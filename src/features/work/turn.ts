import { defined } from "../../core/objects.js";
import type { Context } from "../../engine/operation.js";
import type { Turn } from "./todos/claims.js";

export function turnOf({ principal, workplace, now }: Context): Turn {
  return { by: principal, holder: { actor: principal.actor, worker: defined(workplace.worker()) }, now };
}
