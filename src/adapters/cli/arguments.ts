import { parseArgs } from "node:util";
import { RookeryError } from "../../core/errors.js";
import { didYouMean } from "../../core/suggest.js";
import { quote } from "../../core/text.js";
import type { Fields } from "../../engine/fields.js";
import { itemsIn } from "../../engine/input.js";
import { type Flag, flagsOf, GLOBAL_FIELDS, repeats } from "./flags.js";

export interface Words {
  /** By field name. Values are still text: the operation reads them. */
  readonly values: Record<string, unknown>;
  readonly positionals: string[];
  /** The first thing that is wrong. The rest is still read, so that `--json` and `--help` are seen. */
  readonly mistake?: RookeryError;
}

export const GLOBAL_FLAGS = flagsOf(GLOBAL_FIELDS);

const FLAG_SHAPE = /^(?:--|-h|-[a-z][\w-]*|--[a-z][\w-]*(?:=.*)?)$/is;
/** No argument can hold this, so it can mark text such as "- a bullet" as not being a flag. */
const SHIELD = "\0";

export function readWords(args: readonly string[], flags: readonly Flag[], help: string): Words {
  const known = new Map(flags.flatMap((one) => one.spellings.map((spelling) => [spelling, one])));
  const { tokens } = parseArgs({
    args: args.map((arg) => (arg.startsWith("-") && !FLAG_SHAPE.test(arg) ? SHIELD + arg : arg)),
    options: {
      ...Object.fromEntries(
        [...known].map(([name, { field }]) => [name, { type: field.form === "flag" ? "boolean" : "string" }]),
      ),
      help: { type: "boolean", short: "h" },
    },
    strict: false,
    tokens: true,
  });

  const values: Record<string, unknown> = {};
  const positionals: string[] = [];
  const mistakes: RookeryError[] = [];
  const refuse = (problem: string, nextStep: string): unknown =>
    mistakes.push(new RookeryError("invalid_input", problem, nextStep));
  for (const token of tokens) {
    if (token.kind === "positional") positionals.push(token.value.replace(SHIELD, ""));
    if (token.kind !== "option") continue;
    const value = token.value?.replace(SHIELD, "");
    const negated = known.get(token.name.replace(/^no-/, ""));
    const found = known.get(token.name) ?? (negated?.field.form === "flag" ? negated : undefined);
    if (!found) {
      const typed = args[token.index]?.split("=")[0] ?? token.rawName;
      const hint = didYouMean(
        typed,
        [...known.keys()].map((name) => `--${name}`),
      );
      refuse(
        `There is no flag ${quote(typed)}.`,
        `${hint}Put -- before text that starts with a dash. See \`${help}\`.`,
      );
    } else if (found.field.form === "flag") {
      values[found.name] = value ?? known.has(token.name);
    } else if (value === undefined || (!token.inlineValue && token.value?.startsWith("--"))) {
      refuse(
        `${token.rawName} needs a value.`,
        `Give one; for a value that starts with dashes, write ${token.rawName}=VALUE.`,
      );
    } else if (repeats(found.field)) {
      values[found.name] = [values[found.name] ?? [], itemsIn(found.field.form, value)].flat();
    } else if (values[found.name] !== undefined && values[found.name] !== value) {
      refuse(`${token.rawName} is given twice.`, "Give it once.");
    } else {
      values[found.name] = value;
    }
  }
  return { values, positionals, mistake: mistakes[0] };
}

/** Free text may come unquoted, as several words. An id or a path may not. */
const MAY_BE_SEVERAL_WORDS = new Set(["text", "query", "value", "title", "phrase", "question", "choice"]);

export function bindPositionals(
  words: readonly string[],
  names: readonly string[],
  fields: Fields,
  help: string,
): Record<string, unknown> {
  const last = names.at(-1);
  const field = fields[last ?? ""];
  if (field && repeats(field) && names.length === 1)
    return words.length === 0 ? {} : { [last!]: words.flatMap((word) => itemsIn(field.form, word)) };
  const extra = words[names.length];
  if (extra !== undefined && !MAY_BE_SEVERAL_WORDS.has(last ?? "")) {
    throw new RookeryError(
      "invalid_input",
      `The argument ${quote(extra)} is one too many.`,
      `See \`${help}\`.`,
    );
  }
  return Object.fromEntries(
    names
      .slice(0, words.length)
      .map((name, index) => [name, name === last ? words.slice(index).join(" ") : words[index]!]),
  );
}

/** The text field that was given as "-", if any. */
export function fieldFromStdin(input: Record<string, unknown>, fields: Fields): string | undefined {
  const [name, second] = Object.keys(input).filter(
    (field) => input[field] === "-" && fields[field]?.form === "text" && field !== "path",
  );
  if (second === undefined) return name;
  throw new RookeryError(
    "invalid_input",
    `Both "${name}" and "${second}" are "-".`,
    "Read only one of them from standard input.",
  );
}
