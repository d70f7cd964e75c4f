import { messageOf } from "../../src/core/errors.js";
import { cell } from "./cell.js";
import { ownWrites } from "./load.js";

/** What a write tells the person. */
export interface Done {
  readonly said: string;
  readonly warnings?: readonly string[];
  readonly undo?: () => Promise<Done>;
}

export const notice = cell<(Done & { readonly failed?: true }) | undefined>(undefined);

export function announce(done: Done): void {
  notice.set(done);
  ownWrites.set(ownWrites.get() + 1);
}

/** Runs a write that needs no form. Gives whether it worked. */
export async function act(work: () => Promise<Done>): Promise<boolean> {
  try {
    announce(await work());
    return true;
  } catch (error) {
    notice.set({ said: messageOf(error), failed: true });
    // A refusal mostly means that the page was behind.
    ownWrites.set(ownWrites.get() + 1);
    return false;
  }
}

/** For a write whose result has nothing more to tell than its warnings. */
export async function saying(said: string, write: Promise<object>, undo?: Done["undo"]): Promise<Done> {
  const { warnings } = (await write) as Pick<Done, "warnings">;
  return { said, warnings, undo };
}
