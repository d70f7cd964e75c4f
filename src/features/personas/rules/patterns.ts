import { invalidField } from "../../../core/errors.js";
import { PATTERN_KINDS } from "../../../core/kinds.js";
import { type Content, EVERY_PERSONA, type Memory } from "../../memory/index.js";

export interface Learned {
  readonly title: string;
  readonly triggers?: readonly string[];
  readonly worked?: string;
  readonly mistake?: string;
  readonly why?: string;
  readonly instead?: string;
}

export function patternContent({
  title,
  triggers,
  worked,
  mistake,
  why,
  instead,
}: Learned): Pick<Content, "text" | "kind" | "title" | "tags"> {
  const failure = { mistake, why, instead };
  const missing = Object.entries(failure)
    .filter(([, text]) => text === undefined)
    .map(([name]) => name);
  const head = { title: title.trim(), ...(triggers?.length && { tags: triggers }) };
  if (worked !== undefined && missing.length === 3) {
    if (!triggers?.length)
      throw invalidField("triggers", "is missing", "Name the situations in which the pattern applies.");
    return { ...head, kind: "pattern", text: `When: ${triggers.join(", ")}. What worked: ${worked}` };
  }
  if (worked === undefined && missing.length === 0)
    return {
      ...head,
      kind: "anti-pattern",
      text: `The mistake: ${mistake}\nWhy it failed: ${why}\nInstead: ${instead}`,
    };
  const isStarted = worked === undefined && missing.length < 3;
  throw invalidField(
    isStarted ? missing[0]! : "worked",
    worked === undefined ? "is missing" : "cannot go with a mistake",
    'A pattern has "worked". An anti-pattern has "mistake", "why" and "instead".',
  );
}

/** The persona that a memory belongs to: the one that it names, or else the one that wrote it. */
export function personaOf(
  { content, owner }: { readonly content: Pick<Content, "persona">; readonly owner: Memory["owner"] },
  personas: ReadonlySet<string>,
): string | undefined {
  if (content.persona !== undefined) return content.persona === EVERY_PERSONA ? undefined : content.persona;
  return owner.kind === "agent" && personas.has(owner.id) ? owner.id : undefined;
}

/** Whose summons bring it: one persona's or everyone's. Nothing for a memory that is no pattern. */
export function whosePattern(memory: Memory, personas: ReadonlySet<string>): string | undefined {
  if (!PATTERN_KINDS.includes(memory.content.kind)) return undefined;
  return personaOf(memory, personas) ?? EVERY_PERSONA;
}
