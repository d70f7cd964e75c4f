import { FEATURES } from "../../app.js";
import type { Command, CommandGroup } from "../../engine/command.js";
import { OWN_COMMANDS } from "./own-commands.js";

/** Every group, each with the commands of all the features that name it. */
export async function commandGroups(): Promise<Required<CommandGroup>[]> {
  const declared = [
    ...(await Promise.all(FEATURES.flatMap(({ commands }) => commands?.() ?? []))),
    ...OWN_COMMANDS,
  ];
  return [...new Set(declared.map(({ name }) => name))].map((name) => {
    const parts = declared.filter((part) => part.name === name);
    return { name, summary: parts.find((part) => part.summary)?.summary ?? "", commands: commandsIn(parts) };
  });
}

export async function allCommands(): Promise<Record<string, Command>> {
  return commandsIn(await commandGroups());
}

/** Enough commands to find the one that starts with this word. So a hook loads no feature's commands. */
export async function commandsFor(firstWord = ""): Promise<Record<string, Command>> {
  const own = commandsIn(OWN_COMMANDS);
  return Object.hasOwn(own, firstWord) ? own : allCommands();
}

function commandsIn(groups: readonly CommandGroup[]): Record<string, Command> {
  return Object.fromEntries(groups.flatMap(({ commands }) => Object.entries(commands)));
}
