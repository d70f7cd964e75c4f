import { LIMITS } from "../core/limits.js";
import { movedTo } from "../core/time.js";
import { asFlag, type Field, integer } from "./fields.js";
import type { Context } from "./operation.js";

const POLL_MS = 50;

export function waitField(condition: string): Field<number, number> {
  return asFlag(
    integer(`${condition}, wait for it this many seconds, at most ${LIMITS.waitSeconds}`, LIMITS.waitSeconds),
    { placeholder: "SECONDS" },
  );
}

/**
 * Looks again whenever the log moves, a lease ends or a memo comes due, until the result is `enough` or the
 * time is up. It holds no lock in between, and moves `context.now` on by the time that it has waited.
 */
export async function waitFor<Result>(
  context: Context,
  seconds: number | undefined,
  look: () => Promise<Result>,
  enough: (result: Result) => boolean,
): Promise<Result> {
  if (seconds === undefined) return look();
  const end = performance.now() + seconds * 1000 - (context.hosted?.spentMs ?? 0);
  const waiting = (): boolean => performance.now() < end && !context.isClosing();
  const ahead = context.now.getTime() - Date.now();
  const timed = { reader: context.principal, types: ["todo", "memo"] };
  for (;;) {
    const { sequence } = await context.read((snapshot) => snapshot.head());
    const liveAt = context.now.getTime();
    const result = await look();
    if (enough(result) || !waiting()) return result;
    // Other processes write the file and tell nobody, so it is polled.
    for (let moved = false; !moved && waiting(); ) {
      await (context.hosted?.pause(sequence) ?? new Promise((resolve) => setTimeout(resolve, POLL_MS)));
      const freeAt = Date.now() + ahead;
      // In place, since the writer stamps events with it: a claim from before a lease's end would lose to it.
      Object.assign(context, { now: movedTo(context.now, freeAt) });
      moved = await context.read(
        async (snapshot) =>
          (await snapshot.head()).sequence !== sequence ||
          (await snapshot.records({ ...timed, liveAt, freeAt }, 1)).length > 0,
      );
    }
  }
}
