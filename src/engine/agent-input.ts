import type { Actor } from "../core/actors.js";
import { LIMITS } from "../core/limits.js";
import { isPlainObject } from "../core/objects.js";
import { NOTICES } from "../core/secrets/notices.js";
import { withoutPrivate, withoutPrivateIn } from "../core/secrets/private.js";
import type { Operation } from "./operation.js";

// What a person stores is their business. What an agent passes in loses its secrets and its private parts first.

type Input = Record<string, unknown>;

export interface Cleaned {
  readonly input: unknown;
  /** The operation's result, with `warnings` that say what was changed. */
  readonly addNotices: (result: unknown) => unknown;
}

/** The fields that name a thing, which must be found under that name. Any other counts as text to be stored. */
const NAMES_A_THING = new Set(
  "id ids idempotencyKey thread path paths file files folder report memfs remote endpoint model allow".split(
    " ",
  ),
);

/** It comes before the input is parsed, which would split a list in the middle of a private part. */
export async function cleanAgentInput(
  actor: Actor,
  { readOnly }: Operation,
  input: unknown,
): Promise<Cleaned> {
  if (actor.kind !== "agent" || !isPlainObject(input)) return { input, addNotices: (result) => result };
  // A query is not stored, but it may go to a server or to an embedding endpoint.
  if (readOnly) {
    const fields = Object.entries(input).map(([name, value]) => [
      name,
      isText(value) ? withoutPrivate(value) : value,
    ]);
    return { input: Object.fromEntries(fields), addNotices: (result) => result };
  }
  if (!Array.isArray(input.entries)) {
    const { fields, notices } = await cleanFields(input);
    return { input: fields, addNotices: (result) => withNotices(result, notices) };
  }
  const [entries, notices] = [[] as unknown[], [] as string[][]];
  for (const entry of input.entries as unknown[]) {
    const cleaned = isPlainObject(entry) ? await cleanFields(entry) : undefined;
    entries.push(cleaned?.fields ?? entry);
    notices.push(cleaned?.notices ?? []);
  }
  return {
    input: { ...input, entries },
    addNotices: (results) =>
      (results as unknown[]).map((result, index) => withNotices(result, notices[index]!)),
  };
}

export async function cleanFields(given: Input): Promise<{ fields: Input; notices: string[] }> {
  const { MASK, isSecretUnder, maskSecrets } = await import("../core/secrets/mask.js");
  const notices = new Set<string>();
  const clean = async (value: unknown, label = ""): Promise<unknown> => {
    if (Array.isArray(value)) return Promise.all(value.map((item) => clean(item)));
    if (!isText(value)) return value;
    const open = withoutPrivateIn(value, () => notices.add(NOTICES.unpaired));
    const masked = (await isSecretUnder(label, open)) ? MASK : await maskSecrets(open);
    if (open !== value) notices.add(NOTICES.private);
    if (masked !== open) notices.add(NOTICES.secret);
    return masked;
  };
  const fields = { ...given };
  for (const [name, value] of Object.entries(given)) {
    const isKeyed = typeof given.key === "string" && (name === "text" || name === "value");
    if (!NAMES_A_THING.has(name)) fields[name] = await clean(value, isKeyed ? (given.key as string) : "");
  }
  return { fields, notices: [...notices] };
}

/** No field takes more than a page, so a longer one is left to be refused. */
function isText(value: unknown): value is string {
  return typeof value === "string" && value.length <= LIMITS.pages.bytes;
}

function withNotices(result: unknown, notices: readonly string[]): unknown {
  if (notices.length === 0 || !isPlainObject(result)) return result;
  return { ...result, warnings: [...new Set([...notices, ...((result.warnings ?? []) as string[])])] };
}
