import { isPlainObject } from "../../core/objects.js";
import { withoutPrivateIn } from "../../core/secrets/private.js";
import { cleanFields } from "../../engine/agent-input.js";
import type { Entry } from "./formats/entry.js";
import type { Run } from "./run.js";

/**
 * A reader has no private part left but what it took from a file's name. What an agent imports is
 * masked, like all that it stores.
 */
export async function cleanEntry({ context, tally }: Run, entry: Entry): Promise<Entry> {
  const clean = async <Fields>(given: Fields): Promise<Fields> => {
    if (context.principal.actor.kind !== "agent" || !isPlainObject(given)) return withoutPrivateIn(given);
    const { fields, notices } = await cleanFields(given);
    tally.warn(...notices);
    return fields as Fields;
  };
  if ("shortened" in entry && entry.shortened) tally.shortened(entry.place);
  if ("fields" in entry) return { ...entry, fields: await clean(entry.fields) };
  return entry.type === "page"
    ? { ...entry, ...(await clean({ name: entry.name, text: entry.text })) }
    : entry;
}
