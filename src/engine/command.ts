import type { OperationName, ResultOf, Service } from "../app.js";
import { hasCode } from "../core/errors.js";
import { printable } from "../core/text.js";
import { type Fields, flag } from "./fields.js";
import type { HomeOptions } from "./home-options.js";
import type { Operation } from "./operation.js";
import type { Paint } from "./paint.js";
import type { Terminal } from "./terminal.js";
import { runUnchecked } from "./unchecked.js";

/** A feature's commands, by the words that are typed. */
export interface CommandGroup {
  /** As in `rookery help NAME`. Features that give the same name share a group. */
  readonly name: string;
  /** One line, given by the lowest feature of the group. */
  readonly summary?: string;
  readonly commands: Readonly<Record<string, Command>>;
}

/** What the command line adds to an operation: its words, its examples and how its result reads. */
export interface Command {
  /** The fields that are given by position, in order. The last takes all the words that are left. */
  readonly positionals?: readonly string[];
  readonly examples: readonly string[];
  /** Whatever goes wrong, even in its flags, it exits with 0. */
  readonly neverFails?: boolean;
  readonly load: (loadOperation: (name: OperationName) => Promise<Operation>) => Promise<Loaded>;
}

export interface Loaded {
  readonly summary: string;
  readonly fields: Fields;
  /** Gives the exit status, or nothing for zero. */
  run(invocation: Invocation): Promise<number | undefined>;
}

export interface Invocation {
  readonly input: Record<string, unknown>;
  readonly terminal: Terminal;
  /** From `--as` or `ROOKERY_AGENT`. */
  readonly agent?: string;
  /** The one whose shell this is, where nothing else says who acts. */
  readonly harness?: string;
  /** From `--session`, `ROOKERY_SESSION` or the harness's own variable. */
  readonly session?: string;
  /** The home's folder, absolute. */
  readonly home: string;
  /** For a command that grants or destroys with no operation. In a harness's shell it asks on the terminal, or throws. */
  confirmHuman: (action: string) => Promise<void>;
  /** Calls one of the operations that only a team's server has. */
  callServer: (name: string, input: object) => Promise<unknown>;
  /** Opens the home, as the acting actor and in the working directory unless told otherwise. */
  connect: (options?: HomeOptions, newAgent?: "register") => Service;
}

export interface Plain<Name extends OperationName> extends Omit<Command, "load"> {
  readonly show: (result: ResultOf<Name>, paint: Paint) => string;
  readonly exit?: (result: ResultOf<Name>) => number | undefined;
  /** A question to put, or `--yes` to demand, before the operation runs. */
  readonly confirm?: string;
  /** Fields that the command fixes, and so has no flags for. It then needs a summary of its own. */
  readonly preset?: Record<string, unknown>;
  readonly summary?: string;
}

/** A command that is one operation and nothing more. */
export function over<Name extends OperationName>(
  name: Name,
  { show, exit, confirm, preset = {}, summary, ...command }: Plain<Name>,
): Command {
  return {
    ...command,
    async load(loadOperation) {
      const operation = await loadOperation(name);
      const fields = Object.fromEntries(
        Object.entries(operation.fields).filter(([field]) => !(field in preset)),
      );
      return {
        summary: summary ?? operation.summary,
        fields: confirm === undefined ? fields : { ...fields, yes: flag("Do not ask first") },
        async run({ input: { yes, ...input }, terminal, connect }) {
          if (confirm !== undefined && yes !== true) await terminal.confirm(confirm);
          const service = connect();
          const run = (consent: unknown): Promise<ResultOf<Name>> =>
            runUnchecked(service, name, {
              ...input,
              ...preset,
              yes: "yes" in operation.fields ? consent : undefined,
            });
          const result = await run(yes).catch(async (error: unknown) => {
            if (!hasCode(error, "unconfirmed") || !terminal.canAsk) throw error;
            await terminal.confirm(printable(error.problem));
            return run(true);
          });
          await terminal.result(result, show);
          return exit?.(result);
        },
      };
    },
  };
}
