import { existsSync, readFileSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import * as z from "zod/mini";
import { messageOf, RookeryError } from "../../../core/errors.js";
import { writeAtomically } from "../../../machine/atomic-write.js";
import { isInside } from "../../../machine/paths.js";

export const AUDIENCES = ["home", "agent", "shared"] as const;

const maybeText = z.optional(z.string());
const maybeFlag = z.optional(z.boolean());

const storedKeep = z.looseObject({
  name: z.string(),
  folder: z.string(),
  audience: z.enum(AUDIENCES),
  agent: maybeText,
  /** The name of git's remote, which holds the address. */
  remote: z.string(),
  branch: z.string(),
  /** Unknown until the remote has been reached. */
  remoteBranch: maybeText,
  /** What this person shares, or adds to an agent's keep. It is not in the keep, where a teammate could add to it. */
  projects: z.optional(z.array(z.object({ id: z.string(), confirmed: z.boolean() }))),
  /** The codes of findings that are no secrets. */
  allowed: z.optional(z.array(z.string())),
  /** Until they are pushed: the events at which a human passed on what agents saved. */
  passed: z.optional(z.array(z.string())),
  memfs: maybeText,
  pushMemfs: maybeFlag,
  atEnd: maybeFlag,
  last: z.optional(z.object({ at: z.string(), failure: maybeText })),
});

/** What this machine knows of a keep. What travels with the keep is in its `KeepConfig`. */
export type Keep = z.infer<typeof storedKeep>;

export function keepsFolder(home: string): string {
  return join(home, "keeps");
}

/** Held by whatever changes a keep or the list of them. */
export function lockFile(home: string): string {
  return join(keepsFolder(home), "lock");
}

/** The home's first, so that a person's machines get their own events from there. */
export function readKeeps(home: string): Keep[] {
  const file = listFile(home);
  if (!existsSync(file)) return [];
  const { keeps } = readJsonFile(
    file,
    z.object({ keeps: z.array(storedKeep) }),
    "Mend it, or remove it and run `rookery keep init` again for each keep.",
  );
  return keeps
    .map((keep) => ({ ...keep, folder: resolve(home, keep.folder) }))
    .toSorted((a, b) => AUDIENCES.indexOf(a.audience) - AUDIENCES.indexOf(b.audience));
}

export function writeKeeps(home: string, keeps: readonly Keep[]): void {
  // A home that is moved or copied then uses its own folders.
  const stored = keeps.map((keep) =>
    isInside(home, keep.folder) ? { ...keep, folder: relative(home, keep.folder) } : keep,
  );
  writeAtomically(listFile(home), `${JSON.stringify({ keeps: stored }, null, 2)}\n`);
}

export function saveKeep(home: string, keep: Keep): void {
  const keeps = readKeeps(home);
  const at = keeps.findIndex(({ name }) => name === keep.name);
  writeKeeps(home, at < 0 ? [...keeps, keep] : keeps.with(at, keep));
}

export function keepOfAgent(home: string, agent: string): Keep | undefined {
  return readKeeps(home).find((keep) => keep.agent === agent);
}

export function readJsonFile<Value>(file: string, schema: z.ZodMiniType<Value>, nextStep: string): Value {
  return readJsonText(readFileSync(file), file, schema, nextStep);
}

export function readJsonText<Value>(
  bytes: Uint8Array,
  place: string,
  schema: z.ZodMiniType<Value>,
  nextStep: string,
): Value {
  let problem: string;
  try {
    const result = schema.safeParse(JSON.parse(new TextDecoder().decode(bytes)));
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    const unknown = issue?.code === "unrecognized_keys" ? issue.keys[0] : undefined;
    problem = unknown
      ? `"${unknown}" is not a known setting`
      : `"${issue?.path.join(".")}" is missing, or has a value that it cannot have`;
  } catch (error) {
    problem = `it is not JSON in UTF-8 (${messageOf(error)})`;
  }
  throw new RookeryError("invalid_input", `${place} cannot be used: ${problem}.`, nextStep);
}

function listFile(home: string): string {
  return join(keepsFolder(home), "keeps.json");
}
