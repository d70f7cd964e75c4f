import { loadOperation, operationNames } from "../../app.js";
import { LIMITS } from "../../core/limits.js";
import { isPlainObject } from "../../core/objects.js";
import type { Operation } from "../../engine/operation.js";
import type { TeamOperation } from "../../features/team/operation.js";
import { isTeamOperation, loadTeamOperation } from "../../features/team/table.js";

const LONG_TIMES = 10;

/** For a name from a request, which may be no operation's. */
export async function operationNamed(name: string): Promise<Operation | undefined> {
  const known = operationNames().find((one) => one === name);
  return known && loadOperation(known);
}

/** The operation of that name, if it says that a server may run it. */
export async function servedOperation(name: string): Promise<Operation | undefined> {
  const operation = await operationNamed(name);
  return operation?.served ? operation : undefined;
}

/** Also finds the operations that only a server has. */
export async function operationOfServer(name: string): Promise<Operation | TeamOperation | undefined> {
  return isTeamOperation(name) ? loadTeamOperation(name) : servedOperation(name);
}

export async function timeLimitMs(name: string, input: unknown): Promise<number> {
  const times = (await operationOfServer(name))?.takesLong ? LONG_TIMES : 1;
  const wait = isPlainObject(input) ? Math.min(Number(input.wait) || 0, LIMITS.waitSeconds) : 0;
  return LIMITS.request.timeoutMs * times + Math.max(0, wait) * 1000;
}
