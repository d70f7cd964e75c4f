import type { Principal } from "../../../core/actors.js";
import { invalidField } from "../../../core/errors.js";
import { PATTERN_KINDS } from "../../../core/kinds.js";
import { LIMITS } from "../../../core/limits.js";
import { edit, requireEditor } from "./decide.js";
import type { MemoryChange } from "./events.js";
import type { Content, Memory } from "./memory.js";
import { onlyProposes } from "./pins.js";
import { keyDigestOf } from "./scope.js";

// When the text of a current memory is remembered again.

export interface Restatement {
  readonly said: Partial<Content>;
  /** When it was said this time. */
  readonly at: string;
  /** Something else has been said against it in between. */
  readonly contested: boolean;
}

/** Whether saying it again adds nothing to its key's timeline that `memory` does not hold. */
export function isRestatement({ content }: Memory, said: Partial<Content>): boolean {
  // A pattern that another persona has learned would never come with this one.
  if (PATTERN_KINDS.includes(content.kind) && content.persona !== (said.persona ?? content.persona))
    return false;
  if (said.key === undefined) return true;
  const keyFits = content.key === undefined || keyDigestOf(said.key) === keyDigestOf(content.key);
  return keyFits && (said.at === undefined || said.at === content.at);
}

/** Adds what came with the text. It replaces nothing, since its writer has not read the memory. */
export function decideRestate(
  memory: Memory,
  { said, at, contested }: Restatement,
  by: Principal,
): MemoryChange[] {
  // Agreeing with a human's pin is no request to change it.
  if (onlyProposes(by, memory)) return [];
  const { content } = memory;
  const paths = new Set(said.files?.map((file) => file.path));
  // To be its new key's value, or to have the last word, it must be dated from this saying.
  const gainsKey = content.key === undefined && said.key !== undefined;
  const changes = edit(
    memory,
    {
      ...Object.fromEntries(Object.entries(said).filter(([field]) => isOpen(content, field))),
      pin: said.pin || undefined,
      at: (gainsKey || contested) && at > content.at ? at : undefined,
      tags: union("tags", content.tags, said.tags),
      people: union("people", content.people, said.people),
      constraints: union("constraints", content.constraints, said.constraints),
      files: union(
        "files",
        content.files?.filter((file) => !paths.has(file.path)),
        said.files,
      ),
    },
    [],
    by,
  );
  if (changes.length > 0) requireEditor(memory, by);
  return changes;
}

/** The fields in which the memory kept its own value over the one that was said. */
export function keptFields({ content }: Memory, said: Partial<Content>): string[] {
  const held: Partial<Record<string, unknown>> = { ...content };
  return Object.entries(said)
    .filter(
      ([field, value]) =>
        !["text", "at", "key", "persona"].includes(field) &&
        !Array.isArray(value) &&
        value !== (held[field] ?? false),
    )
    .map(([field]) => field);
}

/** Unset, or set only by default. */
function isOpen(content: Content, field: string): boolean {
  if (field === "persona") return false;
  return field === "kind" ? content.kind === "fact" : !content[field as keyof Content];
}

export function union<Item>(
  field: string,
  held: readonly Item[] = [],
  added?: readonly Item[],
): Item[] | undefined {
  if (!added) return undefined;
  const all = [...new Set([...held, ...added])];
  if (all.length <= LIMITS.listItems) return all;
  throw invalidField(
    field,
    `would take the memory past ${LIMITS.listItems} of them`,
    "Revise it to drop some first.",
  );
}
