import { loadOperation } from "../../app.js";
import type { Command, CommandGroup } from "../../engine/command.js";
import type { Field } from "../../engine/fields.js";
import { GLOBAL_FLAGS } from "./arguments.js";
import { commandGroups } from "./commands.js";
import { type Flag, flagsOf, repeats } from "./flags.js";

/** What a new user needs, each in words short enough for one line. */
const FIRST_COMMANDS = {
  setup: "Connect your agents' harnesses to Rookery",
  remember: "Save a memory",
  recall: "Find what is true now, in your own words",
  brief: "Show what an agent reads at the start of a conversation",
  list: "List what is stored, the latest first",
  get: "Show one whole record",
  revise: "Correct a memory",
  forget: "Take a memory out of recall and briefs",
  ui: "See and correct everything in a browser",
  import: "Bring in transcripts, notes or another tool's memory",
  sync: "Save to git, and merge what other machines saved",
  doctor: "Check the store and the harnesses",
};

/** The first screen, or with `all` every command. A topic is a group or a first word, and an unknown one gives nothing. */
export async function helpOn(topic?: string, all = false): Promise<string | undefined> {
  const groups = await commandGroups();
  if (topic === undefined) return all ? everyCommand(groups) : firstScreen(groups);
  const group = groups.find(({ name }) => name === topic);
  const commands = group
    ? Object.entries(group.commands)
    : groups.flatMap((one) => Object.entries(one.commands)).filter(([name]) => name.startsWith(`${topic} `));
  if (commands.length === 0) return undefined;
  const examples = commands.map(([, command]) => `  rookery ${command.examples[0]}`);
  return [
    group ? `${group.summary}.` : `Usage: rookery ${topic} COMMAND [flags]`,
    `Commands:\n${await summaries(commands)}`,
    ...(group ? [] : [`Examples:\n${examples.join("\n")}`]),
    "`rookery COMMAND --help` shows a command's flags and examples.",
  ].join("\n\n");
}

const TITLE = "Rookery: one memory for all your agents.\n\nUsage: rookery COMMAND [flags]";

function firstScreen(groups: readonly Required<CommandGroup>[]): string {
  return [
    `${TITLE}\nWith no command, it shows what is stored here and what to do next.`,
    `Start with these:\n${table(Object.entries(FIRST_COMMANDS))}`,
    `More, under \`rookery help GROUP\`:\n${table(groups.map(({ name, summary }) => [name, summary]))}`,
    `Flags for any command: ${GLOBAL_FLAGS.map((flag) => flagRow(flag)[0]).join(", ")}`,
    "`rookery COMMAND --help` explains one command. `rookery help --all` lists them all, and these flags.",
  ].join("\n\n");
}

async function everyCommand(groups: readonly Required<CommandGroup>[]): Promise<string> {
  const sections: string[] = [];
  for (const { name, summary, commands } of groups)
    sections.push(`${name}: ${summary}\n${await summaries(Object.entries(commands))}`);
  return [
    TITLE,
    ...sections,
    `Flags, before or after any command:\n${table([...GLOBAL_FLAGS.map(flagRow), ["--version", "Show the version (with no command)"]])}`,
    "`rookery COMMAND --help` tells more. A text of - is read from standard input, and -- ends the flags.",
  ].join("\n\n");
}

async function summaries(commands: readonly (readonly [string, Command])[]): Promise<string> {
  const rows: [string, string][] = [];
  for (const [name, command] of commands) rows.push([name, (await command.load(loadOperation)).summary]);
  return table(rows);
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

function flagRow({ spellings, field }: Flag): [string, string] {
  if (field.form === "flag") return [`--${field.usuallyOn ? "no-" : ""}${spellings[0]}`, describe(field)];
  const byForm = field.form === "integer" ? "N" : field.form === "time" ? "TIME" : "TEXT";
  return [`--${spellings[0]} ${field.placeholder ?? (field.choices ? "NAME" : byForm)}`, describe(field)];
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
