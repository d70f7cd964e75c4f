import { existsSync, renameSync } from "node:fs";
import { hasCode } from "../../core/errors.js";
import { besideOf, type PersonaRenewal } from "../../features/personas/renew.js";
import { applyEdits } from "./apply.js";
import { type Bundle, bundlesOf, type CopiedFile, fingerprint, inspect } from "./copies.js";
import { Draft } from "./draft.js";
import { realPath } from "./files.js";
import type { Installation } from "./installation.js";
import { harnessesSetUp } from "./status.js";

/** Brings the skills and plugins that setup copied up to this release. It touches no harness's settings. */
export async function renewCopies(
  installation: Installation,
): Promise<{ files: PersonaRenewal[]; warnings: string[] }> {
  const [renewals, warnings] = [new Map<string, PersonaRenewal>(), [] as string[]];
  for (const harness of await harnessesSetUp(installation)) {
    try {
      // One at a time, so that each reads the manifest as the last has left it.
      const draft = await Draft.of(harness, installation);
      const [registered] = draft.registered();
      // What another install or home set up is that one's to renew.
      if (registered?.cli !== installation.cli || registered.home !== installation.home) continue;
      for (const bundle of bundlesOf(harness.name, draft.description, installation, draft.manifest)) {
        for (const copy of inspect(bundle, draft.manifest)) {
          const renewal = renewCopy(copy, bundle, draft);
          if (renewal) renewals.set(copy.path, renewal);
        }
      }
    } catch (error) {
      if (!hasCode(error, "invalid_input", "storage")) throw error;
      warnings.push(`${harness.name} is not renewed: ${error.problem}`);
    }
  }
  return { files: [...renewals.values()], warnings };
}

function renewCopy(
  { path, text, wanted, foreign }: CopiedFile,
  { kind }: Bundle,
  { manifest, installation }: Draft,
): PersonaRenewal | undefined {
  if (text === wanted) return undefined;
  const installed = manifest.copies[realPath(path)];
  const isNews = wanted !== undefined && installed !== fingerprint(wanted);
  const wasRemoved = text === undefined && installed !== undefined;
  if (wasRemoved || (foreign && !isNews)) return { file: path, outcome: "kept" };
  const yours = foreign ? besideOf(path, existsSync) : undefined;
  if (yours) renameSync(path, yours);
  applyEdits([{ path, kind, before: yours ? undefined : text, after: wanted }], installation.home);
  return yours ? { file: path, outcome: "set aside", yours } : { file: path, outcome: "renewed" };
}
