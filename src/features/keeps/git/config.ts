import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import * as z from "zod/mini";
import { RookeryError } from "../../../core/errors.js";
import { defined } from "../../../core/objects.js";
import { AUDIENCES, type Keep, readJsonFile, readJsonText } from "./keep.js";
import { OWN_FOLDER, ownFolder } from "./layout.js";

/** The newest layout of a keep that this release knows. */
const KEEP_FORMAT = 1;

export const CONFIG_FILE = `${OWN_FOLDER}/keep.json`;
export const ATTRIBUTES_FILE = `${OWN_FOLDER}/.gitattributes`;
/** Git must hand these files over byte for byte, whatever the user's settings do to others. */
const ATTRIBUTES =
  "events/** -text -filter -ident -working-tree-encoding\n/.gitattributes -text\n/keep.json -text\n";

const IDENTITY_CAPS = {
  "IDENTITY.md": 2000,
  "SOUL.md": 4000,
  "USER.md": 4000,
  "AGENTS.md": 8000,
  "MEMORY.md": 8000,
};
const OTHER_CAPS = { "GROWTH.md": 8000 };

const insideKeep = z
  .string()
  .check(z.refine((path) => !isAbsolute(path) && !path.split(/[/\\]/).includes("..")));
const caps = z._default(z.record(insideKeep, z.int().check(z.positive())), {});
const storedConfig = z.strictObject({
  format: z.int(),
  audience: z.enum(AUDIENCES),
  agent: z.optional(z.string()),
  /** The files that load into the agent's brief, in order, each with its most characters. */
  identity: caps,
  capped: caps,
  skipJunk: z._default(z.boolean(), false),
});

/** The settings that travel with a keep. */
export type KeepConfig = z.infer<typeof storedConfig>;
export type Purpose = Pick<Keep, "audience" | "agent">;

export function defaultConfig({ audience, agent }: Purpose): KeepConfig {
  const identity = audience === "agent" ? IDENTITY_CAPS : {};
  return defined({ format: KEEP_FORMAT, audience, agent, identity, capped: OTHER_CAPS, skipJunk: false });
}

export function storedConfigIn(folder: string): KeepConfig | undefined {
  const file = join(folder, CONFIG_FILE);
  if (!existsSync(file)) return undefined;
  requireKnownFormat(readJsonFile(file, z.object({ format: z.int() }), MEND), file);
  return readJsonFile(file, storedConfig, MEND);
}

export function isStoredConfig(folder: string, bytes: Uint8Array): boolean {
  const file = join(folder, CONFIG_FILE);
  return existsSync(file) && readFileSync(file).equals(bytes);
}

export function configOf(keep: Keep): KeepConfig {
  return storedConfigIn(keep.folder) ?? defaultConfig(keep);
}

/** Only what a keep is for, so that a slip in a remote's other settings can be pulled and mended. */
export function purposeIn(bytes: Uint8Array, place: string): Purpose {
  requireKnownFormat(readJsonText(bytes, place, z.object({ format: z.int() }), MEND), place);
  return readJsonText(
    bytes,
    place,
    z.object({ audience: z.enum(AUDIENCES), agent: z.optional(z.string()) }),
    MEND,
  );
}

export function writeConfig(folder: string, config: KeepConfig | Uint8Array): void {
  ownFolder(folder);
  writeFileSync(
    join(folder, CONFIG_FILE),
    config instanceof Uint8Array ? config : `${JSON.stringify(config, null, 2)}\n`,
  );
}

/** Puts back what a keep cannot be without. */
export function ensureConfig(keep: Keep): void {
  if (!existsSync(join(keep.folder, CONFIG_FILE))) writeConfig(keep.folder, defaultConfig(keep));
  if (!existsSync(join(keep.folder, ATTRIBUTES_FILE)))
    writeFileSync(join(keep.folder, ATTRIBUTES_FILE), ATTRIBUTES, { flag: "wx" });
}

/** A home's whole log must never be pushed to where a team, or one agent, reads. */
export function requirePurpose(found: Purpose, wanted: Purpose, place: string): void {
  if (found.audience === wanted.audience && found.agent === wanted.agent) return;
  throw new RookeryError(
    "wrong_state",
    `${place} holds ${describePurpose(found)}, not ${describePurpose(wanted)}.`,
    "Give each keep a folder and a remote of its own.",
    { details: { found: defined({ audience: found.audience, agent: found.agent }) } },
  );
}

export function describePurpose({ audience, agent }: Purpose): string {
  return { home: "a home's keep", agent: `the keep of the agent ${agent}`, shared: "a shared keep" }[
    audience
  ];
}

const MEND = "Mend the file. docs/sync.md shows its form.";

function requireKnownFormat({ format }: { format: number }, place: string): void {
  if (format <= KEEP_FORMAT) return;
  throw new RookeryError(
    "newer_format",
    `${place} is of format ${format}, from a newer Rookery.`,
    "Upgrade Rookery.",
  );
}
