import type { OperationName, ResultOf, Service } from "../app.js";
import type { Fields } from "./fields.js";
import type { Paint } from "./paint.js";

export type Arguments = Record<string, unknown>;
export type Runner = Pick<Service, "run">;

/** What a feature offers over MCP. */
export interface FeatureTools {
  readonly tools?: readonly (Tool | ActionTool)[];
  /** Actions that it adds to other features' tools, by the tool's name. */
  readonly actions?: Readonly<Record<string, ActionTool["actions"]>>;
}

export interface Tool {
  readonly name: string;
  /** In the list of all tools, where models favour the first. */
  readonly position: number;
  readonly description: string;
  /** It gives the fields their types and descriptions, and the tool its `readOnlyHint`. */
  readonly operation: OperationName;
  /** The fields worth their tokens in every conversation. The operation's others are accepted too. */
  readonly listed?: readonly string[];
  /** Fields of the tool's own, such as those that choose another operation. */
  readonly switches?: Fields;
  /** Answers in text alone: given both, harnesses differ in whether the model sees text or structure. */
  call(service: Runner, args: Arguments): Promise<string>;
}

/** One tool that stands for many operations, which keeps all definitions within their budget of tokens. */
export interface ActionTool extends Omit<Tool, "listed" | "call"> {
  /** The field that names the action. With no usual action it is required. */
  readonly chooser: { readonly field: string; readonly about: string; readonly usual?: string };
  readonly actions: Readonly<Record<string, Action>>;
}

export interface Action {
  readonly operation: OperationName;
  show(result: unknown, paint: Paint): string;
  /** Lets one field of the tool serve operations that call it differently. */
  readonly renamed: Readonly<Record<string, string>>;
  /** Makes the operation's input, where that is not just the arguments without their blanks. */
  readonly input?: (args: Arguments) => Arguments;
}

export function action<Name extends OperationName>(
  operation: Name,
  show: (result: ResultOf<Name>, paint: Paint) => string,
  renamed: Action["renamed"] = {},
): Action {
  return { operation, show, renamed };
}
