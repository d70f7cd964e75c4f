import { RookeryError } from "../../core/errors.js";
import { asFlag, type Field, type Fields, flag, phrase } from "../../engine/fields.js";

export interface Flag {
  /** The input field that it sets. */
  readonly name: string;
  /** Without dashes. Help shows the first. */
  readonly spellings: readonly string[];
  readonly field: Field;
}

export const GLOBAL_FIELDS = {
  home: asFlag(phrase("The folder that holds the store: ROOKERY_HOME, or else ~/.rookery"), {
    placeholder: "DIR",
  }),
  as: asFlag(
    phrase(
      "Act as this agent: ROOKERY_AGENT, or else the harness whose shell this is, or else the local human",
    ),
    { placeholder: "AGENT" },
  ),
  session: asFlag(
    phrase(
      "The conversation, which holds claims and reservations: ROOKERY_SESSION, or else the harness's own",
    ),
    { placeholder: "ID" },
  ),
  human: flag(
    "Act as the local human, also in a harness's shell. There, what grants or destroys asks on the terminal",
  ),
  json: flag("Print one JSON value, also for a failure"),
  help: flag("Show help"),
};

export function flagsOf(fields: Fields, positionals: readonly string[] = []): Flag[] {
  return Object.entries(fields)
    .filter(([name]) => !positionals.includes(name))
    .map(([name, field]) => {
      const dashed = name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      const { singular } = field;
      return { name, field, spellings: singular === undefined ? [dashed] : [singular, dashed] };
    });
}

export function repeats({ form }: Field): boolean {
  return form === "list" || form === "commas";
}

/** An operation names the field at fault. Here that is a flag. */
export function inFlagTerms(error: unknown, flags: readonly Flag[]): unknown {
  if (!(error instanceof RookeryError)) return error;
  const { code, problem, nextStep, details } = error;
  const at = flags.find(({ name }) => name === details.field);
  return at
    ? new RookeryError(code, problem.replace(`"${at.name}"`, `--${at.spellings[0]}`), nextStep, {
        details,
        cause: error,
      })
    : error;
}
