import type { OperationName, Service } from "../app.js";
import type { Fields } from "./fields.js";

export type Arguments = Record<string, unknown>;
export type Runner = Pick<Service, "run">;

export interface Tool {
  readonly name: string;
  readonly description: string;
  /** It gives the fields their types and descriptions, and the tool its `readOnlyHint`. */
  readonly operation: OperationName;
  /** The fields worth their tokens in every conversation. The operation's others are accepted too. */
  readonly listed: readonly string[];
  /** Fields of the tool's own, such as those that choose another operation. */
  readonly switches?: Fields;
  /** For a tool that stands for several commands: the command behind each value of its first field. */
  readonly actions?: Readonly<Record<string, string>>;
  /** Answers in text alone: given both, harnesses differ in whether the model sees text or structure. */
  call(service: Runner, args: Arguments): Promise<string>;
}
