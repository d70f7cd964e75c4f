import { loadOperation } from "../../app.js";
import type { Command } from "../../engine/command.js";
import type { Field } from "../../engine/fields.js";
import { GLOBAL_FLAGS } from "./arguments.js";
import { allCommands } from "./commands.js";
import { type Flag, flagsOf, repeats } from "./flags.js";

/** The commands whose names start with `group`, or all of them. */
export async function overview(group = ""): Promise<string> {
  const commands = await allCommands();
  const rows: [string, string][] = [];
  for (const [name, command] of Object.entries(commands)) {
    if (group === "" || name.startsWith(`${group} `))
      rows.push([name, (await command.load(loadOperation)).summary]);
  }
  const examples = group === "" ? ["remember", "recall", "brief", "mcp"] : rows.map(([name]) => name);
  return [
    "Rookery: one memory for all your agents.",
    "Usage: rookery COMMAND [flags]",
    `Commands:\n${table(rows)}`,
    `Flags, before or after any command:\n${table([...GLOBAL_FLAGS.map(flagRow), ["--version", "Show the version (with no command)"]])}`,
    `Examples:\n${examples.map((name) => `  rookery ${commands[name]?.examples[0]}`).join("\n")}`,
    "`rookery COMMAND --help` tells more. A text of - is read from standard input, and -- ends the flags.",
  ].join("\n\n");
}

export async function helpFor(name: string, command: Command): Promise<string> {
  const { summary, fields } = await command.load(loadOperation);
  const positionals = (command.positionals ?? []).map(
    (field) => [field.toUpperCase(), fields[field]!] as const,
  );
  const flags = flagsOf(fields, command.positionals);
  const usage = [
    ...positionals.map(([label, field]) => {
      const words = repeats(field) ? `${label}...` : label;
      return field.required ? words : `[${words}]`;
    }),
    ...flags.filter(({ field }) => field.required).map((flag) => flagRow(flag)[0]),
    "[flags]",
  ];
  const rows = [
    ...positionals.map(([label, field]): [string, string] => [label, describe(field, false)]),
    ...flags.map(flagRow),
  ];
  return [
    `${summary}.`,
    `Usage: rookery ${name} ${usage.join(" ")}`,
    ...(rows.length > 0 ? [table(rows)] : []),
    `Examples:\n${command.examples.map((example) => `  rookery ${example}`).join("\n")}`,
  ].join("\n\n");
}

const PLACEHOLDERS: Readonly<Record<string, string>> = {
  home: "DIR",
  as: "AGENT",
  files: "PATH",
  supersedes: "ID",
  session: "ID",
  id: "ID",
  blockedBy: "ID",
  parent: "ID",
  memories: "ID",
  allow: "ID",
  remote: "URL",
  memfs: "DIR",
  addProjects: "NAME",
  removeProjects: "NAME",
  to: "AGENT",
  agent: "AGENT",
  lease: "TIME",
  for: "TIME",
  wait: "SECONDS",
};

function flagRow({ name, spellings, field }: Flag): [string, string] {
  if (field.form === "flag")
    return [/^(?:reinforce|open)$/.test(name) ? `--no-${name}` : `--${spellings[0]}`, describe(field)];
  const byForm = field.form === "integer" ? "N" : field.form === "time" ? "TIME" : "TEXT";
  return [`--${spellings[0]} ${PLACEHOLDERS[name] ?? (field.choices ? "NAME" : byForm)}`, describe(field)];
}

function describe(field: Field, asFlag = true): string {
  const more = field.form === "commas" ? "Repeat it or use commas" : "Repeat it for more";
  return [
    field.description,
    field.choices && `One of: ${field.choices.join(", ")}`,
    asFlag && repeats(field) && more,
  ]
    .filter(Boolean)
    .join(". ");
}

const WIDTH = 100;

function table(rows: readonly (readonly [string, string])[]): string {
  const width = Math.max(...rows.map(([label]) => label.length));
  const wrapped = new RegExp(`\\S.{0,${WIDTH - width - 5}}(?= |$)|\\S+`, "g");
  return rows
    .map(
      ([label, text]) =>
        `  ${label.padEnd(width)}  ${text.match(wrapped)?.join(`\n${" ".repeat(width + 4)}`)}`,
    )
    .join("\n");
}
