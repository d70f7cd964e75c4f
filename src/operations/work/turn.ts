import { defined } from "../../core/objects.js";
import type { Turn } from "../../work/claims.js";
import type { Context } from "../operation.js";

export function turnOf({ principal, workplace, now }: Context): Turn {
  return { by: principal, holder: { actor: principal.actor, worker: defined(workplace.worker()) }, now };
}
