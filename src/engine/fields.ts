import * as z from "zod/mini";
import { describeBytes, LIMITS } from "../core/limits.js";

/** One input of an operation. Flags, tool schemas, docs and library types all come from these. */
export interface Field<Given = unknown, Read = unknown> extends FlagWords {
  /** `commas` is a list whose items may also be given in one string, with commas between them. */
  readonly form: "text" | "time" | "choice" | "integer" | "flag" | "list" | "commas" | "objects";
  readonly description: string;
  /** Built on first use, since a call gives few of an operation's fields. */
  readonly schema: () => z.ZodMiniType<Read>;
  /** What a good value is, to end the sentence "It must be ...". */
  readonly expected: string;
  readonly choices?: readonly string[];
  readonly required?: boolean;
  /** Carries the type that callers may pass. It is never set. */
  readonly given?: Given;
}

/** How a field reads as a flag, where its name and form do not say it. */
interface FlagWords {
  /** What help calls its value, such as PATH. */
  readonly placeholder?: string;
  /** For a list, since a flag that is repeated reads better in the singular. */
  readonly singular?: string;
  /** A switch that is on unless given, so that help shows `--no-NAME`. */
  readonly usuallyOn?: boolean;
}

export type Fields = Readonly<Record<string, Field>>;

type RequiredNames<Of extends Fields> = {
  [Name in keyof Of]: Of[Name] extends { required: true } ? Name : never;
}[keyof Of];
type GivenOf<Of> = Of extends Field<infer Given> ? Given : never;
type ReadOf<Of> = Of extends Field<unknown, infer Read> ? Read : never;

/** What a caller passes. `null` means absent. */
export type Input<Of extends Fields> = { [Name in RequiredNames<Of>]: GivenOf<Of[Name]> } & {
  [Name in Exclude<keyof Of, RequiredNames<Of>>]?: GivenOf<Of[Name]> | null;
};

/** What a handler gets. */
export type Parsed<Of extends Fields> = { [Name in RequiredNames<Of>]: ReadOf<Of[Name]> } & {
  [Name in Exclude<keyof Of, RequiredNames<Of>>]?: ReadOf<Of[Name]>;
};

export function required<Given, Read>(field: Field<Given, Read>): Field<Given, Read> & { required: true } {
  return { ...field, required: true };
}

export function asFlag<One extends Field>(field: One, words: FlagWords): One {
  return { ...field, ...words };
}

function within(bytes: number): z.ZodMiniString<string> {
  return z
    .string()
    .check(z.refine((value) => value.length * 3 <= bytes || Buffer.byteLength(value) <= bytes));
}

/** Any string, kept exactly as it is. */
export function anyText(description: string, bytes: number = LIMITS.textBytes): Field<string, string> {
  return {
    form: "text",
    description,
    schema: () => within(bytes),
    expected: `text of at most ${describeBytes(bytes)}`,
  };
}

export function nonBlankText(description: string, bytes: number = LIMITS.textBytes): Field<string, string> {
  const field = anyText(description, bytes);
  return {
    ...field,
    schema: () => field.schema().check(z.refine((value) => /\S/.test(value))),
    expected: `${field.expected}, and not blank`,
  };
}

/** Text that is trimmed. Left blank it is absent, since models fill unused fields with "". */
export function phrase(
  description: string,
  bytes: number = LIMITS.labelBytes,
): Field<string, string | undefined> {
  const field = anyText(description, bytes);
  return {
    ...field,
    schema: () =>
      z.pipe(
        field.schema(),
        z.transform((value) => value.trim() || undefined),
      ),
  };
}

/** Left as text for `readMoment`, which may have to load a parser. */
export function time(description: string): Field<string | Date, string | undefined> {
  return {
    ...phrase(description),
    form: "time",
    expected: "a date or a time, such as 2026-03-01 or 2026-03-01T14:30:00Z",
  };
}

/** Left as text for `readDuration`. A number is minutes. */
export function duration(description: string): Field<string | number, string | undefined> {
  const { schema, ...field } = phrase(description);
  const fromNumber = (value: unknown): unknown => (typeof value === "number" ? String(value) : value);
  return {
    ...field,
    schema: () => z.pipe(z.transform(fromNumber), schema()),
    placeholder: "TIME",
    expected: "a length of time, such as 45m or 2h",
  };
}

export function choice<const Choice extends string>(
  description: string,
  allowed: readonly Choice[],
): Field<Choice, Choice> {
  return {
    form: "choice",
    description,
    schema: () => z.enum(allowed),
    choices: allowed,
    expected: `one of ${allowed.join(", ")}`,
  };
}

export function integer(description: string, most?: number): Field<number, number> {
  return {
    form: "integer",
    description,
    schema: () => z.int().check(z.gte(1), z.lte(most ?? Number.MAX_SAFE_INTEGER)),
    expected: most === undefined ? "a whole number from 1" : `a whole number from 1 to ${most}`,
  };
}

export function limit({ usual, most }: { usual: number; most: number }): Field<number, number> {
  return integer(`How many: ${usual} unless given, at most ${most}`, most);
}

export function flag(description: string): Field<boolean, boolean> {
  return { form: "flag", description, schema: () => z.boolean(), expected: "true or false" };
}

export function list(
  description: string,
  form: "list" | "commas",
): Field<string | readonly string[], string[]> {
  return {
    form,
    description,
    schema: () =>
      z.pipe(
        z.array(within(LIMITS.labelBytes)).check(z.maxLength(LIMITS.listItems)),
        z.transform((all) => [...new Set(all.map((item) => item.trim()))].filter(Boolean)),
      ),
    expected: `a list of at most ${LIMITS.listItems} strings, each of at most ${describeBytes(LIMITS.labelBytes)}`,
  };
}

export function choices<const Choice extends string>(
  description: string,
  allowed: readonly Choice[],
): Field<Choice | readonly Choice[], Choice[]> {
  const expected = `a list of any of ${allowed.join(", ")}`;
  return { form: "commas", description, schema: () => z.array(z.enum(allowed)), choices: allowed, expected };
}

/** A list of any length, whose items the handler reads one by one. */
export function objects<Of extends Fields>(
  description: string,
): Field<readonly Input<Of>[], readonly unknown[]> {
  return {
    form: "objects",
    description,
    schema: () => z.custom<unknown[]>(Array.isArray),
    expected: "a list of objects",
  };
}

export function recordId(): Field<string, string> & { required: true } {
  return required(nonBlankText("The id, whole or short", LIMITS.labelBytes));
}

export function recordIds(
  description: string,
): Field<string | readonly string[], string[]> & { required: true } {
  return required(list(`${description}, by id`, "commas"));
}

export function recipient(): Field<string, string> & { required: true } {
  return asFlag(required(nonBlankText("An agent, human or me", LIMITS.labelBytes)), { placeholder: "AGENT" });
}

export function expectVersion(): Field<number, number> & { required: true } {
  return required(integer("The version you read. A stale one is refused"));
}

export function idempotencyKey(): Field<string, string | undefined> {
  return phrase("A retry with the same key returns the first result and writes nothing");
}
