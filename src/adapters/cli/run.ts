import { loadOperation, type Service } from "../../app.js";
import { asRookeryError, EXIT_CODES, invalidField, messageOf } from "../../core/errors.js";
import { printable } from "../../core/text.js";
import { VERSION } from "../../core/version.js";
import type { Command } from "../../engine/command.js";
import { parseInput } from "../../engine/input.js";
import type { TeamOperationName } from "../../features/team/table.js";
import { harnessOfShell, isChatShell, sessionOfShell } from "../../harnesses/shell.js";
import { homeFolder } from "../../machine/paths.js";
import { connect } from "../local/connect.js";
import { bindPositionals, fieldFromStdin, GLOBAL_FLAGS, readWords } from "./arguments.js";
import { commandsFor } from "./commands.js";
import { confirmHuman, confirming } from "./confirm-human.js";
import { flagsOf, GLOBAL_FIELDS, inFlagTerms } from "./flags.js";
import { ReaderGone } from "./output.js";
import { StreamTerminal } from "./terminal.js";

const NO_COMMAND: Command = { examples: [], load: async () => (await import("./summary.js")).summaryCommand };

/** Runs one command line, and gives its exit status. */
export async function run(args: readonly string[]): Promise<number> {
  const terminal = new StreamTerminal();
  try {
    return await dispatch(args, terminal);
  } catch (thrown) {
    if (thrown instanceof ReaderGone) return 0;
    const error = asRookeryError(thrown);
    await terminal.failure(error).catch(() => {
      terminal.json = false;
      return terminal.failure(error);
    });
    return EXIT_CODES[error.code];
  }
}

async function dispatch(args: readonly string[], terminal: StreamTerminal): Promise<number> {
  // A first look, knowing only the global flags, finds the command.
  const { values, positionals, mistake } = readWords(args, GLOBAL_FLAGS, "rookery --help");
  terminal.json = values.json === true;
  const wantsHelp = values.help === true || positionals[0] === "help";
  const [first, second, third] = positionals[0] === "help" ? positionals.slice(1) : positionals;
  const commands = await commandsFor(first);
  const name = [`${first} ${second} ${third}`, `${first} ${second}`, first ?? ""].find((candidate) =>
    Object.hasOwn(commands, candidate),
  );
  if (name !== undefined && !wantsHelp) {
    const running = execute(name, commands[name]!, args, terminal);
    return commands[name]!.neverFails
      ? running.catch((error: unknown) => excuse(error, values.home))
      : running;
  }

  if (first === undefined && args.some((arg) => /^(?:--version|-v|-V)$/.test(arg))) {
    await terminal.result({ version: VERSION }, () => VERSION);
    return 0;
  }
  if (wantsHelp) {
    const { helpFor, helpOn } = await import("./help.js");
    const help = await (name ? helpFor(name, commands[name]!) : helpOn(first, args.includes("--all")));
    if (help !== undefined) {
      await terminal.result({ help }, () => help);
      return 0;
    }
  }
  if (first !== undefined) throw await (await import("./unknown-command.js")).unknownCommand(first, second);
  if (mistake) throw mistake;
  return execute("", NO_COMMAND, args, terminal);
}

/** To a harness, exit status 2 would mean that the user's prompt is refused. */
async function excuse(error: unknown, home: unknown): Promise<number> {
  process.stderr.write(`rookery: ${printable(messageOf(error))}\n`);
  const { noteFailure } = await import("../../harnesses/hook/failures.js");
  if (home === undefined || (typeof home === "string" && home.trim() !== ""))
    noteFailure(homeFolder(home), "a harness", error);
  return 0;
}

async function execute(
  name: string,
  command: Command,
  args: readonly string[],
  terminal: StreamTerminal,
): Promise<number> {
  const loaded = await command.load(loadOperation);
  const help = `rookery ${name} --help`;
  const words = readWords(args, [...GLOBAL_FLAGS, ...flagsOf(loaded.fields, command.positionals)], help);
  if (words.mistake) throw words.mistake;
  const {
    home,
    as,
    session: named,
    human,
    json: _json,
    help: _help,
    ...flags
  } = words.values as Record<string, string | undefined>;
  const input = {
    ...flags,
    ...bindPositionals(
      words.positionals.slice(name.split(" ").length),
      command.positionals ?? [],
      loaded.fields,
      help,
    ),
  };
  const piped = fieldFromStdin(input, loaded.fields);
  if (piped !== undefined) input[piped] = await terminal.readInput();

  const asHuman = parseInput({ human: GLOBAL_FIELDS.human }, { human }).human === true;
  if (asHuman && as !== undefined)
    throw invalidField("--human", "contradicts --as", "Give only one of them.");
  const agent = asHuman ? undefined : (as ?? (process.env.ROOKERY_AGENT || undefined));
  const shell = harnessOfShell(process.env)?.name;
  const harness = asHuman || agent !== undefined ? undefined : shell;
  const session = named ?? (asHuman ? undefined : sessionOfShell(process.env));
  if (isChatShell(process.env) && !command.neverFails)
    await (await import("../../harnesses/hook/shared-chat.js")).requireOwnChat(homeFolder(home), process.env);
  const services: Service[] = [];
  try {
    const status = await loaded.run({
      input,
      terminal,
      agent,
      harness,
      session,
      get home() {
        return homeFolder(home);
      },
      async confirmHuman(action) {
        if (shell !== undefined) await confirmHuman(terminal, action);
      },
      async callServer(operation, given) {
        const team = (await import("./backend.js")).teamOf({ home: homeFolder(home), agent, harness });
        return team(operation as TeamOperationName, given);
      },
      connect: (options, newAgent) => {
        const id = agent ?? harness;
        const open = (unconfirmed: boolean): Service => {
          const service = connect(
            {
              home,
              actor: id === undefined ? undefined : { kind: "agent", id },
              source: { harness, session },
              onProgress: terminal.progress,
              ...options,
              cwd: options?.cwd ?? process.cwd(),
            },
            newAgent === "register" || (harness !== undefined && options?.actor === undefined),
            unconfirmed,
          );
          services.push(service);
          return service;
        };
        return asHuman && shell !== undefined ? confirming(terminal, open) : open(false);
      },
    });
    return status ?? 0;
  } catch (error) {
    throw inFlagTerms(error, flagsOf(loaded.fields, command.positionals));
  } finally {
    for (const service of services) await service.close();
  }
}
