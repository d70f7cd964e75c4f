import type { Context } from "./operation.js";

/**
 * Whether the caller must not even learn that a record exists, unless they may read it. A home is one person's.
 * On a server, the name of a record or of its project would tell what another member has written.
 */
export function hidesUnreadable({ hosted }: Pick<Context, "hosted">): boolean {
  return hosted !== undefined;
}
