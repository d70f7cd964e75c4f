import { loadOperation } from "../../app.js";
import { hasCode, RookeryError } from "../../core/errors.js";
import { choice, type Field, required } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { PLAIN } from "../../engine/paint.js";
import type { Action, ActionTool, Arguments, Runner, Tool } from "../../engine/tool.js";
import { runUnchecked } from "../../engine/unchecked.js";

/** Gives the tool a first field that chooses among its actions. */
export function withChooser({
  chooser: { field, about, usual },
  ...tool
}: ActionTool): Tool & Pick<ActionTool, "actions"> {
  const chooser = choice(about, Object.keys(tool.actions));
  const first = { [field]: usual === undefined ? required(chooser) : chooser };
  return {
    ...tool,
    switches: { ...first, ...tool.switches },
    call: (service, { [field]: chosen, ...args }) =>
      callAction(tool.actions[parseInput(first, { [field]: chosen })[field] ?? usual!]!, service, args),
  };
}

async function callAction(chosen: Action, service: Runner, args: Arguments): Promise<string> {
  const input = chosen.input?.(args) ?? (await inputOf(chosen, args));
  try {
    return chosen.show(await runUnchecked(service, chosen.operation, input), PLAIN);
  } catch (error) {
    throw hasCode(error, "invalid_input") ? inToolTerms(error, chosen.renamed) : error;
  }
}

async function inputOf({ operation, renamed }: Action, args: Arguments): Promise<Arguments> {
  const { fields } = await loadOperation(operation);
  const given = Object.entries(args)
    .map(([field, value]) => [Object.hasOwn(renamed, field) ? renamed[field]! : field, value] as const)
    .filter(([field, value]) => !isBlank(value, fields[field]))
    // Such as an option's number, given for a choice.
    .map(
      ([field, value]) =>
        [field, typeof value === "number" && fields[field]?.form === "text" ? `${value}` : value] as const,
    );
  return Object.fromEntries(given);
}

/** Models fill the fields that they have no use for with blanks, which some clients turn into strings. */
function isBlank(value: unknown, field: Field | undefined): boolean {
  if (Array.isArray(value)) return value.every((item) => item === "");
  if (typeof value !== "string") return !value;
  return (field?.form === "text" ? /^$/ : /^(?:false|0|\[\])?$/).test(value.trim());
}

function inToolTerms(error: RookeryError, renamed: Readonly<Record<string, string>>): RookeryError {
  const called = (field: string): string =>
    Object.keys(renamed).find((key) => renamed[key] === field) ?? field;
  // The field at fault opens the problem. The next step may quote or list others.
  const problem = error.problem.replace(/(?<=^")\w+(?=")/, called);
  const nextStep = error.nextStep.replace(/(?<=")\w+(?=")|(?<=The fields are .*)\w+/g, called);
  return new RookeryError(error.code, problem, nextStep, { cause: error });
}
