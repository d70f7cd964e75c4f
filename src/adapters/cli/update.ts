import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { invalidField, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { VERSION } from "../../core/version.js";
import type { Invocation, Loaded } from "../../engine/command.js";
import { flag, phrase } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { warned } from "../../engine/warnings.js";
import { withoutCredentials } from "../../features/keeps/git/git.js";
import { type Installation, runningInstallation } from "../../harnesses/setup/installation.js";
import { type Renewed, showUpdate } from "./update-text.js";

const FIELDS = {
  check: flag("Only say whether there is something new"),
  from: phrase(
    "A git address, a folder or a tarball: where this build came from, unless given",
    LIMITS.pathBytes,
  ),
  tag: phrase("A tag or branch of it"),
  renew: flag("Install nothing, and only renew the built-in personas and installed skills"),
};

export const updateCommand: Loaded = {
  summary:
    "Install a newer Rookery, and renew the built-in personas and installed skills. Your memory and edits stay",
  fields: FIELDS,
  async run(invocation) {
    const { terminal, home } = invocation;
    const { check, from, tag, renew } = parseInput(FIELDS, invocation.input);
    const installation = runningInstallation(home);
    if (renew && (check || from || tag))
      throw invalidField("renew", "goes with no other flag", "Give it alone.");
    if (renew) {
      await terminal.result({ version: VERSION, ...(await renewHere(invocation, installation)) }, showUpdate);
      return undefined;
    }
    const { compareVersions, fetchRelease, installRelease, originOf } = await import(
      "../../harnesses/setup/release.js"
    );
    const origin = originOf(installation);
    const source = from ?? origin.source;
    if (source === undefined)
      throw invalidField(
        "from",
        "is needed, since this build does not know where it came from",
        "Name Rookery's repository.",
      );

    const scratch = mkdtempSync(join(tmpdir(), "rookery-update-"));
    try {
      const release = await fetchRelease(source, tag, scratch);
      const order = compareVersions(release.version, VERSION);
      const available =
        order > 0 || (order === 0 && release.commit !== undefined && release.commit !== origin.commit);
      const found = {
        version: VERSION,
        latest: release.version,
        source: withoutCredentials(source),
        available,
      };
      // A release, a tag or a path that was asked for by name is installed, new or not.
      const installs = !check && (available || from !== undefined || tag !== undefined);
      if (installs) await installRelease(release, installation, scratch);
      const renewed = check
        ? {}
        : installs
          ? renewThere(installation)
          : await renewHere(invocation, installation);
      await terminal.result(
        { ...found, ...(installs && { installed: release.version }), ...renewed },
        showUpdate,
      );
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
    return undefined;
  },
};

async function renewHere({ connect }: Invocation, installation: Installation): Promise<Renewed> {
  const { files, custom } = await connect().run("persona.renew");
  const copies = await (await import("../../harnesses/setup/renew.js")).renewCopies(installation);
  return { files: [...files, ...copies.files], custom, ...warned(copies.warnings) };
}

/** Only the new release knows its own personas and skills. */
function renewThere({ node, cli, home }: Installation): Renewed {
  try {
    const {
      files,
      custom,
      warnings = [],
    } = JSON.parse(
      execFileSync(node, [cli, "update", "--renew", "--json", "--human", "--home", home], {
        encoding: "utf8",
      }),
    ) as Renewed;
    return { files, custom, ...warned(warnings) };
  } catch (cause) {
    throw new RookeryError(
      "storage",
      "The release is installed, and its personas and skills are not renewed.",
      "Run `rookery update --renew` to see why.",
      { cause },
    );
  }
}
