import type { RookeryError } from "../core/errors.js";
import type { Progress } from "./operation.js";
import type { Paint } from "./paint.js";

/** How a command talks to whoever ran it. */
export interface Terminal {
  readonly json: boolean;
  /** Someone at the terminal has agreed to the last question. */
  saidYes: boolean;
  readonly isAttended: boolean;
  readonly canAsk: boolean;
  /** Standard output goes to the screen, and not to a file or a pipe. */
  readonly showsOutput: boolean;
  readonly progress: Progress;
  /** Prints a result as JSON, or as `show` words it. */
  result<Result>(result: Result, show: (result: Result, paint: Paint) => string): Promise<void>;
  failure(error: RookeryError): Promise<void>;
  write(text: string): Promise<void>;
  /** Throws unless the answer is yes. */
  confirm(warning: string): Promise<void>;
  /** Whether the answer is yes. The end of the input is a no. */
  ask(warning: string): Promise<boolean>;
  /** All of standard input, without a byte order mark or the line break that ends it. */
  readInput(): Promise<string>;
}
