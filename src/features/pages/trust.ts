import type { Principal } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { flag } from "../../engine/fields.js";
import { operation, requireHuman } from "../../engine/operation.js";
import { type Checkout, requireCheckout } from "../projects/index.js";
import { refreshIfAble } from "./refresh.js";
import { REMOTE_TRUST } from "./remote.js";

export interface ProjectTrust {
  readonly project: string;
  /** That of its pages. Absolute. */
  readonly folder: string;
  readonly trusted: boolean;
}

export const projectTrust = operation({
  summary: "Let this checkout's pages and personas reach your agents, on this machine. Humans only",
  fields: { revoke: flag("Stop reading them, and hide the pages that were logged from here") },
  readOnly: false,
  remote: REMOTE_TRUST,
  async run(context, { revoke = false }): Promise<ProjectTrust> {
    requireHuman(context, revoke ? "revoke a project's trust" : "trust a project", { confirm: !revoke });
    const checkout = requireCheckout(context);
    if (!checkout.setTrust)
      throw new RookeryError("local_only", "That project is not on this machine.", "Run this in its folder.");
    // The store makes the home, with the right mode.
    await context.read((snapshot) => snapshot.head());
    checkout.setTrust(!revoke);
    if (!revoke) await refreshIfAble(context);
    return { project: checkout.name, folder: checkout.pages().path, trusted: !revoke };
  },
});

/** A human's `project on` trusts the checkout. In a harness's shell, they are asked only if something waits. */
export function trustsBySwitchingOn(
  { actor, unconfirmed }: Pick<Principal, "actor" | "unconfirmed">,
  checkout: Checkout | undefined,
): boolean {
  if (actor.kind !== "human" || !checkout?.setTrust) return false;
  return !unconfirmed || checkout.untrusted().length > 0;
}
