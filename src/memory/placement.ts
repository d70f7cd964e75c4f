import type { Actor, Principal } from "../core/actors.js";
import { invalidField } from "../core/errors.js";
import { defined } from "../core/objects.js";
import { defaultVisibility, type Placement, type Visibility } from "../core/visibility.js";

export interface PlacementWish {
  readonly visibility?: Visibility;
  readonly private?: boolean;
  readonly to?: readonly Actor[];
}

/** What the wish leaves open comes from `base`, or else from the defaults. */
export function place(
  wish: PlacementWish,
  project: string | undefined,
  by: Principal,
  base?: Placement,
): Placement {
  const implied = wish.private ? "private" : wish.to ? "direct" : undefined;
  if (wish.private && (wish.to || (wish.visibility ?? implied) !== implied)) {
    throw invalidField("private", 'contradicts "visibility" or "to"', "Give only one of them.");
  }
  if (wish.to && (wish.visibility ?? implied) !== implied) {
    throw invalidField("to", "goes with the visibility direct only", 'Leave out "visibility" or "to".');
  }
  const visibility = wish.visibility ?? implied ?? base?.visibility ?? defaultVisibility(by, project);
  const participants = visibility === "direct" ? (wish.to ?? base?.participants) : undefined;
  return defined({ visibility, participants, project });
}
