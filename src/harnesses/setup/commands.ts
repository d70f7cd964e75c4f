import { homedir } from "node:os";
import { isAbsolute, join, sep } from "node:path";
import type { Installation } from "./installation.js";
import { quoteWord, splitWords } from "./libraries.js";

export type CommandRole = "server" | "hook";

/** A command of Rookery's, as found in a harness's settings. */
export interface Registered extends Installation {
  readonly role: CommandRole;
  readonly words: readonly string[];
  /** Whether the harness has it as one string. */
  readonly asLine?: boolean;
}

const ROLE_WORDS = { server: ["mcp", "--as"], hook: ["hook", "--harness"] } as const;

function defaultHome(): string {
  return join(homedir(), ".rookery");
}

export function commandFor(role: CommandRole, harness: string, installation: Installation): string[] {
  return [installation.node, installation.cli, ...ROLE_WORDS[role], harness, ...homeFlag(installation)];
}

export function homeFlag({ home }: Installation): string[] {
  return home === defaultHome() ? [] : ["--home", home];
}

/** Setup's own commands are known by their shape, wherever Node, Rookery and the home were at the time. */
export function recognise(
  role: CommandRole,
  harness: string,
  words: readonly unknown[],
): Registered | undefined {
  if (!words.every((word) => typeof word === "string")) return undefined;
  const [node = "", cli = "", , , , flag, home = defaultHome()] = words;
  const expected = [...ROLE_WORDS[role], harness, ...(flag === undefined ? [] : ["--home", home])];
  const own =
    [node, cli, home].every((path) => isAbsolute(path)) &&
    cli.endsWith(join(sep, "dist", "cli.cjs")) &&
    words.slice(2).join("\0") === expected.join("\0");
  return own ? { role, words, node, cli, home } : undefined;
}

/**
 * The one place where words become a line for `sh`, or for Python's `shlex` in Hermes. A quote ends after
 * each `$`, because some harnesses fill in `$NAME` before a shell sees the line.
 */
export function commandLine(words: readonly string[]): string {
  const quoted = (piece: string): string => (piece === "'" ? "\\'" : quoteWord(piece));
  return words
    .map((word) =>
      word
        .split(/(?<=[$'])|(?=')/)
        .map(quoted)
        .join(""),
    )
    .join(" ");
}

export function wordsOf(line: string): string[] {
  try {
    return splitWords(line);
  } catch {
    // An open quote: somebody else's command, and not setup's to judge.
    return [];
  }
}
