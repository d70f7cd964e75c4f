import { RookeryError } from "../../../core/errors.js";

/** What a checkout can hold that waits for a human's trust. */
export const TRUSTED_PARTS = ["pages", "personas"] as const;
export type TrustedPart = (typeof TRUSTED_PARTS)[number];

/** It names no file, since a name can carry a stranger's words too. */
export function waitingLine(parts: readonly TrustedPart[]): string {
  return `This project's own ${parts.join(" and ")} wait, unread, until the user runs \`rookery project trust\` here.`;
}

export function untrusted(): RookeryError {
  return new RookeryError(
    "forbidden",
    "This checkout is not trusted, so the pages and personas in it are neither read nor changed.",
    "The user can look through its .rookery or .shob folder, and then run `rookery project trust` there.",
  );
}

/** In the home, and in a project's `.rookery`. */
export const PERSONAS = "personas";
/** From the top of a checkout. */
export const OWN_PERSONAS = `.rookery/${PERSONAS}`;
