import { loadOperation, type OperationName, type ResultOf } from "../../app.js";
import { hasCode, RookeryError } from "../../core/errors.js";
import { choice, type Field, type Fields, required } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { type Paint, PLAIN } from "../../engine/paint.js";
import type { Arguments, Runner, Tool } from "../../engine/tool.js";

// One tool stands for many operations, which keeps all definitions within their budget of tokens.

interface Action {
  readonly command: string;
  call(service: Runner, args: Arguments): Promise<string>;
}

/** `renamed` lets one field of the tool serve operations that call it differently. */
export function action<Name extends OperationName>(
  name: Name,
  show: (result: ResultOf<Name>, paint: Paint) => string,
  renamed: Readonly<Record<string, string>> = {},
): Action {
  return {
    command: name.replace(".", " "),
    async call(service, args) {
      const { fields } = await loadOperation(name);
      const given = Object.entries(args)
        .map(([field, value]) => [Object.hasOwn(renamed, field) ? renamed[field]! : field, value] as const)
        .filter(([field, value]) => !isBlank(value, fields[field]))
        // Such as an option's number, given for a choice.
        .map(
          ([field, value]) =>
            [
              field,
              typeof value === "number" && fields[field]?.form === "text" ? `${value}` : value,
            ] as const,
        );
      try {
        return show(await service.run(name, Object.fromEntries(given)), PLAIN);
      } catch (error) {
        throw hasCode(error, "invalid_input") ? inToolTerms(error, renamed) : error;
      }
    },
  };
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

export function choosing(
  tool: Pick<Tool, "name" | "description" | "operation">,
  { field, about, usual }: { field: string; about: string; usual?: string },
  actions: Readonly<Record<string, Action>>,
  fields: Fields,
): Tool {
  const chooser = choice(about, Object.keys(actions));
  const first = { [field]: usual === undefined ? required(chooser) : chooser };
  return {
    ...tool,
    listed: [],
    switches: { ...first, ...fields },
    actions: Object.fromEntries(Object.entries(actions).map(([name, { command }]) => [name, command])),
    call: (service, { [field]: chosen, ...args }) =>
      actions[parseInput(first, { [field]: chosen })[field] ?? usual!]!.call(service, args),
  };
}
