import { oneLine, plural } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";
import { showWarnings, type Warned } from "../../engine/warnings.js";
import type { PersonaRenewal } from "../../features/personas/renew.js";

export interface Renewed extends Warned {
  readonly files: PersonaRenewal[];
  /** How many personas are the user's own. */
  readonly custom: number;
}

export interface Updated extends Partial<Renewed> {
  readonly version: string;
  readonly latest?: string;
  readonly source?: string;
  readonly available?: boolean;
  readonly installed?: string;
}

const OUTCOMES = {
  renewed: "Renewed",
  merged: "Merged your edit into the new",
  kept: "Kept your change to",
  "set aside": "Renewed",
};

export function showUpdate(
  { version, latest, source, available, installed, files, custom = 0, ...rest }: Updated,
  paint: Paint,
): string {
  const offer = available
    ? `has a newer build, of ${latest}. Leave out --check to install it.`
    : "has nothing newer.";
  return lines(
    installed === undefined
      ? oneLine(`This is Rookery ${version}. ${source === undefined ? "" : `${source} ${offer}`}`)
      : `Installed Rookery ${installed} over ${version}. Restart your harnesses.`,
    ...(files ?? []).map(({ file, outcome, yours }) =>
      oneLine(`${OUTCOMES[outcome]} ${file}${yours ? `. Your version is ${yours}` : ""}`),
    ),
    files && `Kept as they were: your memory, your patterns and ${plural(custom, "persona")} of your own.`,
    ...showWarnings(rest, paint),
  );
}
