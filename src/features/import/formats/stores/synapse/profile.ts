import { LIMITS } from "../../../../../core/limits.js";
import { isPlainObject } from "../../../../../core/objects.js";
import { profileKey } from "../../../../agents/index.js";
import type { Entry } from "../../entry.js";
import { piecesWithin } from "../../pieces.js";
import { joined, labelOf, type Row, wordsOf } from "../../values.js";

const KEYS = new Map([
  ["title", "role"],
  ["focus_areas", "focus"],
]);

export function profileEntries(profile: Row, file: string): Entry[] {
  return Object.entries(profile).flatMap(([name, value]) => {
    const key = KEYS.get(name) ?? profileKey(name);
    const text =
      name === "key_people" && Array.isArray(value) ? joined(value.map(person), "; ") : wordsOf(value);
    return piecesWithin(text ?? "", LIMITS.profileValueBytes).map(
      (piece, index): Entry => ({
        type: "profile",
        place: `${file}, profile.${name}`,
        key: index === 0 ? key : `${key}-${index + 1}`,
        value: piece,
      }),
    );
  });
}

function person(given: unknown): string | undefined {
  if (!isPlainObject(given)) return labelOf(given);
  const { name, role, note, ...others } = given;
  const about = joined([labelOf(role), labelOf(note), wordsOf(others)], ". ");
  return joined([labelOf(name), about && `(${about})`], " ");
}
