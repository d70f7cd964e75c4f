import { rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { sameJson } from "../../core/objects.js";
import { writeAtomically } from "../../machine/atomic-write.js";
import { readText } from "./files.js";

const SCHEMA = z.object({
  /** A digest of each whole file that setup wrote, to tell an older release's from one that the user changed. */
  copies: z.record(z.string(), z.string()),
  /** For each settings file, the original text of the containers that were empty before setup. */
  empties: z.record(z.string(), z.record(z.string(), z.string())),
  /** The folders that setup created. */
  folders: z.array(z.string()),
});

/** What the harnesses' files cannot tell by themselves. All paths are real paths. */
export type SetupManifest = z.infer<typeof SCHEMA>;

const emptyManifest = (): SetupManifest => ({ copies: {}, empties: {}, folders: [] });
const manifestFile = (home: string): string => join(home, "setup", "manifest.json");

export function readManifest(home: string): SetupManifest {
  try {
    return SCHEMA.parse(JSON.parse(readText(manifestFile(home)) ?? ""));
  } catch {
    // Missing or damaged. Entries are known by their shape, so setup and removal work without it.
    return emptyManifest();
  }
}

export function writeManifest(home: string, manifest: SetupManifest): void {
  if (sameJson(manifest, readManifest(home))) return;
  if (sameJson(manifest, emptyManifest())) rmSync(manifestFile(home), { force: true });
  else writePrivately(manifestFile(home), `${JSON.stringify(manifest, null, 2)}\n`);
}

export function writePrivately(path: string, text: string): void {
  writeAtomically(path, text);
}
