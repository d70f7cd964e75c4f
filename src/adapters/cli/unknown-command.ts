import { RookeryError } from "../../core/errors.js";
import { didYouMean } from "../../core/suggest.js";
import { quote } from "../../core/text.js";
import { commandGroups } from "./commands.js";

/** For each command, the words that people bring from other tools. No spelling check would find these. */
const ALSO_CALLED: Readonly<Record<string, readonly string[]>> = {
  recall: ["search", "find", "query", "ask", "grep", "lookup"],
  remember: ["add", "save", "store", "new", "create", "put", "set", "write", "pin"],
  forget: ["rm", "remove", "delete", "del"],
  purge: ["erase", "wipe"],
  list: ["ls", "memories"],
  get: ["show", "view", "cat", "read"],
  revise: ["edit", "change", "correct", "unpin"],
  revert: ["undo"],
  timeline: ["log", "recent"],
  brief: ["context"],
  sync: ["push", "pull"],
  setup: ["install", "connect", "config", "configure"],
  "setup --remove": ["uninstall"],
  update: ["upgrade"],
  ui: ["open", "web", "viewer", "browse"],
  doctor: ["health"],
  "todo list": ["task", "tasks"],
  rookery: ["status", "info", "stats"],
  "rookery --version": ["version"],
};

/** Second words that mean the same to a person. Each family of commands uses one of them. */
const SAME_MEANING = [
  ["add", "create", "new", "send", "give"],
  ["list", "ls"],
  ["remove", "rm", "delete", "cancel", "archive", "unset", "revoke"],
  ["update", "edit", "revise", "set", "write"],
  ["show", "get", "view", "status"],
  ["done", "finish", "complete", "close"],
];

/** The error for words that name no command, with the command that was most likely meant. */
export async function unknownCommand(first: string, second: string | undefined): Promise<RookeryError> {
  const groups = await commandGroups();
  const names = groups.flatMap(({ commands }) => Object.keys(commands));
  const family = names.filter((name) => name.startsWith(`${first} `));
  if (family.length > 0) return unknownSecondWord(first, second, family);

  const word = first.toLowerCase();
  const meant = Object.keys(ALSO_CALLED).find((name) => ALSO_CALLED[name]!.includes(word));
  const hint = meant
    ? `Did you mean "${meant}"? ${meant === "rookery" ? "By itself it says what this home and project hold. " : ""}`
    : didYouMean(
        first,
        new Set([...groups.map(({ name }) => name), ...names.map((name) => name.split(" ")[0]!)]),
      );
  const isGroup = groups.some(({ name }) => name === word);
  return new RookeryError(
    "invalid_input",
    `There is no command ${quote(first)}.`,
    isGroup && !meant
      ? `It is a group of commands, which \`rookery help ${word}\` lists.`
      : `${hint}\`rookery help --all\` lists every command.`,
  );
}

function unknownSecondWord(first: string, second: string | undefined, family: string[]): RookeryError {
  const choices = `one of: ${family.join(", ")}.`;
  if (second === undefined)
    return new RookeryError("invalid_input", `"${first}" needs a second word.`, `Use ${choices}`);
  const problem = `There is no command ${quote(`${first} ${second}`)}.`;
  if (/^(?:todo|memo|kudos|note) (?:show|get|view)$/.test(`${first} ${second}`))
    return new RookeryError("invalid_input", problem, `\`rookery get ID\` shows one. Or use ${choices}`);
  const known = family.map((name) => name.slice(first.length + 1));
  const same = SAME_MEANING.find((words) => words.includes(second))?.find((word) => known.includes(word));
  return new RookeryError("invalid_input", problem, `${didYouMean(same ?? second, known)}Use ${choices}`);
}
