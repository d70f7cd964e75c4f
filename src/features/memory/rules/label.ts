import { type Actor, actorName, sameActor } from "../../../core/actors.js";
import type { Kind } from "../../../core/kinds.js";
import { oneLine } from "../../../core/text.js";
import { dayOf } from "../../../core/time.js";
import { type Confidence, EVERY_PERSONA } from "./memory.js";

export interface Labelled {
  readonly kind: Kind | "section";
  readonly page?: string;
  readonly author: Actor;
  readonly persona?: string;
  readonly revisedBy?: Actor;
  readonly at: string;
  readonly confidence?: Confidence;
  readonly pin?: boolean;
  readonly due?: string;
}

/** What stands before stored text wherever it is shown, so that it is always someone's word. */
export function labelOf({
  kind,
  page,
  author,
  persona,
  revisedBy,
  at,
  confidence,
  pin,
  due,
}: Labelled): string {
  const parts = [
    page === undefined
      ? `${kind} by ${actorName(author)}`
      : `section of ${oneLine(page)} by ${author.kind === "system" ? "its editors" : actorName(author)}`,
    persona && persona !== EVERY_PERSONA && `for the persona ${oneLine(persona)}`,
    dayOf(at),
    revisedBy && !sameActor(revisedBy, author) && `revised by ${actorName(revisedBy)}`,
    confidence && `${confidence} confidence`,
    pin && "pinned",
    due && `due ${due.replace(/:00\.000Z$/, "Z")}`,
  ];
  return parts.filter(Boolean).join(", ");
}

export const STALE = "stale: its file has changed or gone";
