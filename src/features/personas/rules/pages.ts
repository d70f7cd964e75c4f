import { GENERATED, plain } from "../../../core/markdown.js";
import { oneLine } from "../../../core/text.js";
import { type Persona, REQUIRED_SECTIONS } from "./persona.js";

export const UNFILLED = "TBD";

type Sections = Partial<Record<Lowercase<(typeof REQUIRED_SECTIONS)[number]> | "format", string>>;

const HINTS = {
  Context: "who it works for, and what it knows",
  Mission: "what it achieves, and what done looks like",
  Instructions: "its steps, in order",
  Guidelines: "how it works and speaks, and the mistakes that it avoids",
};

export function personaBody({ name, emoji }: Pick<Persona, "name" | "emoji">, given: Sections): string {
  const sections = REQUIRED_SECTIONS.map(
    (title) =>
      `## ${title}\n${given[title.toLowerCase() as keyof Sections] ?? `${UNFILLED}: ${HINTS[title]}.`}`,
  );
  return [
    `# ${oneLine(`${emoji} ${name}`)}`,
    ...sections,
    ...(given.format ? [`## Format\n${given.format}`] : []),
  ].join("\n\n");
}

export function personaTable(
  personas: readonly (Persona & { readonly fileName: string })[],
  folder = "",
): string {
  const cell = (text: string): string => plain(text).replaceAll("|", "\\|");
  const rows = personas.map(
    ({ emoji, name, description, triggers, fileName }) =>
      `| ${[`${emoji} ${name}`, description, triggers.join(", "), folder + fileName].map(cell).join(" | ")} |`,
  );
  return ["| Persona | What for | Triggers | File |", "| --- | --- | --- | --- |", ...rows].join("\n");
}

export function indexPage(personas: Parameters<typeof personaTable>[0]): string {
  return `<!-- ${GENERATED.replace("its log", "the files beside it")}. -->\n\n# Personas\n\n${personaTable(personas)}\n`;
}
