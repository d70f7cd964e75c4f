import type { ResultOf } from "../../app.js";
import { shortId } from "../../core/ids.js";
import { oneLine, plural, printable } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { idOf, lines, moreAt } from "../../engine/text.js";
import { showWarnings, type Warned } from "../../engine/warnings.js";
import { showMemory } from "../memory/index.js";
import { showHits } from "../recall/index.js";
import type { BootPackage } from "./boot-package.js";
import type { Convened } from "./convene.js";
import type { Resource } from "./operations.js";
import { CONDUCTOR } from "./rules/built-in.js";
import type { PersonaSaved } from "./save.js";

const LEARNING =
  'When you finish, save what you learned with learn: a title, and either "triggers" and "worked", or "mistake", "why" and "instead". Add "everyone" if it is for all personas.';

export function showPersonas({ items, cursor, ...rest }: ResultOf<"persona.list">, paint: Paint): string {
  const rows = items.map(({ id, emoji, description, scope }) =>
    oneLine(`${emoji} ${id}${scope === "project" ? " (this project's)" : ""}: ${description}`),
  );
  return (
    lines(...rows, moreAt(cursor, paint), ...showWarnings(rest, paint)) ||
    "There are no personas. `rookery persona new NAME` makes one."
  );
}

export function showPersona(
  { file, triggers, text, resources }: ResultOf<"persona.show">,
  paint: Paint,
): string {
  return lines(
    paint("dim", oneLine(file)),
    paint("dim", oneLine(`Triggers: ${triggers.join(", ")}`)),
    "",
    printable(text),
    ...showResources(resources, paint),
  );
}

export function showPersonaSaved(saved: PersonaSaved, paint: Paint): string {
  return lines(oneLine(`The persona ${saved.id} is in ${saved.file}`), ...showWarnings(saved, paint));
}

export function showPersonaCheck({ ok, checked, problems }: ResultOf<"persona.check">, paint: Paint): string {
  return ok
    ? `${plural(checked, "persona")}, nothing wrong.`
    : lines(...problems.map((problem) => paint("warn", oneLine(problem))));
}

export function showSummoned(summoned: BootPackage & Warned, paint: Paint): string {
  const { agent, persona } = summoned;
  const saving =
    agent.id === CONDUCTOR
      ? ""
      : `In a shell, save with --persona ${persona.id}. Over MCP that is noted for you.`;
  return lines(
    oneLine(`You are now ${persona.emoji} ${persona.name}. Speak under that emoji. ${saving}`),
    "",
    showPackage(summoned, paint),
    `\n${LEARNING}`,
    ...showWarnings(summoned, paint),
  );
}

export function showConvened({ id, members, missing, steps }: Convened, paint: Paint): string {
  return lines(
    oneLine(
      `The council ${idOf(id, paint)} is open: ${members.map(({ persona }) => `${persona.emoji} ${persona.id}`).join(", ")}.`,
    ),
    oneLine(`Missing perspectives: ${missing.join("; ")}.`),
    ...members.map(
      (member) =>
        `\n${paint("bold", oneLine(`=== Member ${member.persona.id} ===`))}\n${showPackage(member, paint)}`,
    ),
    `\n${paint("bold", "=== Steps ===")}`,
    ...steps.map((step, index) => `${index + 1}. ${step}`),
    'Record with council add (over MCP, add): the id, the text, a "kind" as above, the "persona" that speaks, and an option\'s "tradeOffs".',
    'End with council decide: the id, the choice as the text, the user\'s "reason", and "userChose".',
    `Any agent can take the council up with get ${shortId(id)}, or abandon it with forget.`,
  );
}

/** A persona's own text is meant as instructions. What was remembered is not. */
function showPackage({ persona, patterns, memory, resources, omitted }: BootPackage, paint: Paint): string {
  const left = [
    omitted.patterns > 0 && plural(omitted.patterns, "pattern"),
    omitted.memory > 0 && plural(omitted.memory, "weaker match", "weaker matches"),
  ];
  return lines(
    persona.scope === "project" && paint("dim", oneLine(`This persona is the repository's: ${persona.file}`)),
    printable(persona.text),
    patterns.length > 0 && `\n${paint("bold", "Learned patterns, in their authors' words:")}`,
    ...patterns.map((pattern) => showMemory(pattern, paint)),
    memory.length > 0 &&
      `\n${paint("bold", "Memory for the task, in its authors' words:")}\n${showHits({ hits: memory, omitted: 0 }, paint)}`,
    left.some(Boolean) && paint("dim", `Left out: ${left.filter(Boolean).join(", ")}. Recall finds them.`),
    ...showResources(resources, paint),
  );
}

function showResources(resources: readonly Resource[], paint: Paint): string[] {
  const rows = resources.map(({ kind, path, purpose, invoke, folder, missing }) => {
    const how =
      kind === "reference"
        ? "Read it when needed."
        : invoke
          ? `In ${folder}: ${invoke}`
          : "Call it with --help first.";
    return oneLine(`- ${path}${purpose ? `: ${purpose}` : ""}. ${missing ? "It is missing." : how}`);
  });
  return rows.length > 0 ? [`\n${paint("bold", "Scripts and references:")}`, ...rows] : [];
}
