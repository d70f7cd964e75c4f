import { loadOperation } from "../../app.js";
import type { Loaded } from "../../engine/command.js";
import { choice, required } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { GLOBAL_FLAGS } from "./arguments.js";
import { allCommands } from "./commands.js";
import { type Flag, flagsOf } from "./flags.js";

// The scripts hold only Rookery's own command and flag names, never a user's text.

const FIELDS = { shell: required(choice("The shell", ["bash", "zsh", "fish"])) };

/** What may be typed after some command words: more words, and flags. */
interface Place {
  readonly path: string;
  readonly words: readonly string[];
  readonly flags: readonly Flag[];
}

export const completionsCommand: Loaded = {
  summary: "Print a script that makes a shell complete commands and flags",
  fields: FIELDS,
  async run({ input, terminal }) {
    const { shell } = parseInput(FIELDS, input);
    const script = { bash, zsh, fish }[shell](await places());
    await terminal.result({ script }, () => script);
    return undefined;
  },
};

async function places(): Promise<Place[]> {
  const commands = await allCommands();
  const names = Object.keys(commands);
  const firsts = [...new Set(names.map((name) => name.split(" ")[0]!))];
  const all: Place[] = [];
  for (const [path, { load, positionals }] of Object.entries(commands)) {
    const { fields } = await load(loadOperation);
    all.push({
      path,
      words: fields[positionals?.[0] ?? ""]?.choices ?? [],
      flags: flagsOf(fields, positionals),
    });
  }
  // The longest first, since a shell takes the first that matches.
  const groups = new Set([2, 1].flatMap((length) => names.map((name) => name.split(" ", length).join(" "))));
  for (const path of [...groups].filter((group) => !names.includes(group))) {
    const words = names
      .filter((name) => name.startsWith(`${path} `))
      .map((name) => name.slice(path.length + 1).split(" ")[0]!);
    all.push({ path, words, flags: [] });
  }
  return [...all, { path: "", words: firsts, flags: [] }];
}

function spelled(flags: readonly Flag[]): string[] {
  return flags.map(({ spellings }) => `--${spellings[0]}`);
}

function bash(all: readonly Place[]): string {
  const pattern = (path: string): string => (path === "" ? '""' : `"${path} "*`);
  const values = all.flatMap(({ path, flags }) =>
    flags.flatMap((flag) =>
      flag.field.choices
        ? `    ${pattern(path)}"${spelled([flag]).join("")}") offer="${flag.field.choices.join(" ")}" ;;`
        : [],
    ),
  );
  return `_rookery() {
  local typed="" offer="" flags="${spelled(GLOBAL_FLAGS).join(" ")}" i
  local current="\${COMP_WORDS[COMP_CWORD]}" previous="\${COMP_WORDS[COMP_CWORD-1]}"
  for ((i = 1; i < COMP_CWORD; i++)); do
    case "\${COMP_WORDS[i]}" in
      --home|--as) i=$((i + 1)) ;;
      -*) ;;
      *) typed="$typed\${COMP_WORDS[i]} " ;;
    esac
  done
  case "$typed" in
${all.map(({ path, words, flags }) => `    ${pattern(path)}) offer="${words.join(" ")}"; flags="$flags ${spelled(flags).join(" ")}" ;;`).join("\n")}
  esac
  case "$typed$previous" in
    *--home|*--as) offer="" ;;
${values.join("\n")}
  esac
  [[ "$current" == -* ]] && offer="$flags"
  COMPREPLY=($(compgen -W "$offer" -- "$current"))
}
complete -o default -F _rookery rookery`;
}

function zsh(all: readonly Place[]): string {
  return `(( $+functions[compdef] )) || { autoload -Uz compinit && compinit }\nautoload -Uz bashcompinit && bashcompinit\n${bash(all)}`;
}

function fish(all: readonly Place[]): string {
  const option = ({ spellings, field }: Flag): string =>
    `-l ${spellings[0]}${field.choices ? ` -x -a "${field.choices.join(" ")}"` : field.form === "flag" ? "" : " -r"}`;
  const rules = all.flatMap(({ path, words, flags }) => {
    const seen = path.split(" ").map((word) => `__fish_seen_subcommand_from ${word}`);
    const groups = all
      .filter((other) => other.path.endsWith(` ${path}`))
      .map((other) => other.path.split(" ")[0]);
    const inGroup = groups.length > 0 ? [`not __fish_seen_subcommand_from ${groups.join(" ")}`] : [];
    const when = path === "" ? "__fish_use_subcommand" : [...seen, ...inGroup].join("; and ");
    const offered =
      words.length > 0
        ? [`-n "${when}; and not __fish_seen_subcommand_from ${words.join(" ")}" -f -a "${words.join(" ")}"`]
        : [];
    return [...offered, ...flags.map((flag) => `-n "${when}" ${option(flag)}`)];
  });
  return [...GLOBAL_FLAGS.map(option), ...rules].map((rule) => `complete -c rookery ${rule}`).join("\n");
}
