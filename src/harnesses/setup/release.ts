import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import * as z from "zod/mini";
import { invalidField, RookeryError } from "../../core/errors.js";
import { Git, withoutCredentials } from "../../features/keeps/git/git.js";
import { readJsonFile } from "../../features/keeps/git/keep.js";
import { npm } from "../../machine/npm.js";
import type { Installation } from "./installation.js";

/** A copy of Rookery's source, or a packed build of it. */
export interface Release {
  readonly version: string;
  readonly commit?: string;
  readonly path: string;
}

const manifest = z.object({ name: z.literal("rookery"), version: z.string() });
const packed = z.extend(manifest, { files: z.array(z.object({ path: z.string() })) });
const COMMAND = "dist/cli.cjs";
const origin = z.object({ source: z.optional(z.string()), commit: z.optional(z.string()) });
const NOT_ROOKERY = "Name Rookery's repository, a clone of it, or a tarball from `npm pack`.";

/** Where this build came from, as far as the build could tell. */
export function originOf({ cli }: Installation): z.infer<typeof origin> {
  const file = join(dirname(cli), "origin.json");
  return existsSync(file) ? readJsonFile(file, origin, "Install Rookery again.") : {};
}

/** Above zero if `a` is the later. A prerelease comes before its release. */
export function compareVersions(a: string, b: string): number {
  const [[first, early], [second, other]] = [partsOf(a), partsOf(b)];
  const order = (x: string, y: string): number => x.localeCompare(y, "en", { numeric: true });
  return order(first, second) || Number(early === "") - Number(other === "") || order(early, other);
}

function partsOf(version: string): [release: string, prerelease: string] {
  const [release = "", ...rest] = version.replace(/\+.*/, "").split("-");
  return [release, rest.join("-")];
}

/** A folder or a tarball is taken as it is. Anything else, or a tag, is cloned into `scratch`. */
export async function fetchRelease(
  source: string,
  tag: string | undefined,
  scratch: string,
): Promise<Release> {
  const local = statSync(source, { throwIfNoEntry: false });
  if (local?.isFile()) {
    if (tag !== undefined) throw invalidField("tag", "cannot go with a tarball", "Leave it out.");
    const [listing] = JSON.parse(
      await npm(scratch, ["pack", "--dry-run", "--json", "--ignore-scripts", "--", resolve(source)]),
    ) as unknown[];
    const { version, files } = packed.safeParse(listing).data ?? {};
    if (version === undefined || !files?.some(({ path }) => `/${path}`.endsWith(`/${COMMAND}`)))
      throw invalidField("from", "is not a built package of Rookery", NOT_ROOKERY);
    return { version, path: resolve(source) };
  }
  const inPlace = tag === undefined && existsSync(join(source, "package.json"));
  const path = inPlace ? resolve(source) : join(scratch, "source");
  if (!inPlace) {
    const git = new Git(scratch);
    const address = local ? resolve(source) : source.replace(/^git\+/, "");
    const result = await git.attempt([
      "clone",
      "--progress",
      "--depth=1",
      ...(tag ? [`--branch=${tag}`] : []),
      "--",
      address,
      path,
    ]);
    if (!result.ok)
      throw new RookeryError(
        "unreachable",
        `${withoutCredentials(source)} cannot be fetched:\n${result.complaint}`,
        "Check the address and the tag.",
      );
  }
  if (!existsSync(join(path, "package.json"))) throw invalidField("from", "has no package.json", NOT_ROOKERY);
  const { version } = readJsonFile(join(path, "package.json"), manifest, NOT_ROOKERY);
  return { version, commit: await new Git(path).commitAt("HEAD"), path };
}

/** Installs a release in place of the running copy, which npm must have installed globally. */
export async function installRelease(
  { path }: Release,
  { cli }: Installation,
  scratch: string,
): Promise<void> {
  const modules = dirname(dirname(dirname(cli)));
  const isGlobal =
    basename(modules) === "node_modules" &&
    (process.platform === "win32" || basename(dirname(modules)) === "lib");
  if (!isGlobal) {
    throw new RookeryError(
      "wrong_state",
      `This Rookery runs from ${dirname(dirname(cli))}, which is no global install.`,
      "Update that as you installed it, then run `rookery update --renew`.",
    );
  }
  let tarball = path;
  if (statSync(path).isDirectory()) {
    if (!existsSync(join(path, "node_modules")))
      await npm(path, ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]);
    const printed = await npm(path, ["pack", "--loglevel=error", "--pack-destination", scratch]);
    // Installing it would take the command away.
    if (!existsSync(join(path, COMMAND)))
      throw new RookeryError(
        "wrong_state",
        "npm did not build the release, so it is not installed.",
        "If npm is set to ignore scripts, run this again with npm_config_ignore_scripts=false.",
      );
    tarball = join(scratch, printed.trim().split("\n").at(-1)!);
  }
  const prefix = process.platform === "win32" ? dirname(modules) : dirname(dirname(modules));
  await npm(scratch, ["install", "--global", "--prefix", prefix, "--no-audit", "--no-fund", "--", tarball]);
}
