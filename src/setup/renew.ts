import { existsSync, renameSync } from "node:fs";
import { besideOf, type Renewal } from "../operations/experts/renew.js";
import { applyEdits } from "./apply.js";
import { bundlesOf, fingerprint, inspect } from "./copies.js";
import { Draft } from "./draft.js";
import { realPath } from "./files.js";
import type { Installation } from "./installation.js";
import { harnessesSetUp } from "./status.js";

/** Brings the skills and plugins that setup copied up to this release. It touches no harness's settings. */
export function renewCopies(installation: Installation): Renewal[] {
  const renewals = new Map<string, Renewal>();
  for (const harness of harnessesSetUp(installation)) {
    const draft = new Draft(harness, installation);
    const [registered] = draft.registered();
    // What another install or home set up is that one's to renew.
    if (registered?.cli !== installation.cli || registered.home !== installation.home) continue;
    const { description, manifest } = draft;
    for (const bundle of bundlesOf(harness, description, installation, manifest)) {
      for (const { path, text, wanted, foreign } of inspect(bundle, manifest)) {
        const isNews = wanted !== undefined && manifest.copies[realPath(path)] !== fingerprint(wanted);
        if (foreign && !isNews) {
          renewals.set(path, { file: path, outcome: "kept" });
        } else if (text !== wanted) {
          const yours = foreign ? besideOf(path, existsSync) : undefined;
          if (yours) renameSync(path, yours);
          applyEdits(
            [{ path, kind: bundle.kind, before: yours ? undefined : text, after: wanted }],
            installation.home,
          );
          renewals.set(
            path,
            yours ? { file: path, outcome: "set aside", yours } : { file: path, outcome: "renewed" },
          );
        }
      }
    }
  }
  return [...renewals.values()];
}
