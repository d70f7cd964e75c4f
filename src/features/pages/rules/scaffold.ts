import { withoutControls } from "../../../core/secrets/controls.js";
import { clip, oneLine } from "../../../core/text.js";
import { EMPTY_DECISIONS } from "./decisions.js";
import { indexLine } from "./index-page.js";
import { DECISIONS, INDEX, NEXT, STATE } from "./page.js";

/** What a repository says of itself. Nothing in it is guessed. */
export interface Survey {
  readonly name: string;
  readonly goal?: string;
  /** One entry for each manifest. */
  readonly stack: readonly string[];
  readonly paths: readonly { readonly path: string; readonly purpose?: string }[];
  readonly commands: readonly { readonly command: string; readonly runs?: string }[];
  /** Linters and formatters, each with the file that shows it. */
  readonly checkers: readonly string[];
  /** Files that already hold rules for contributors or agents. */
  readonly guides: readonly string[];
  readonly branch?: string;
  /** The latest first, each with its date. */
  readonly commits: readonly string[];
}

const TBD = "TBD";
const LONGEST_FACT = 400;

const PAGES: readonly {
  name: string;
  summary: string;
  loadWhen: string;
  text: (survey: Survey, today: string) => string;
}[] = [
  { name: STATE, summary: "what works, what is under way, what is broken", loadWhen: "always", text: state },
  { name: NEXT, summary: "the next steps", loadWhen: "always", text: () => `# Next Steps\n\n1. ${TBD}\n` },
  {
    name: "PROJECT.md",
    summary: "goal, stack and key paths",
    loadWhen: "onboarding, or changing architecture, structure or dependencies",
    text: project,
  },
  {
    name: DECISIONS,
    summary: "what was decided, and why",
    loadWhen: "deciding, or questioning a decision or design",
    text: () => EMPTY_DECISIONS,
  },
  {
    name: "CONVENTIONS.md",
    summary: "commands and rules",
    loadWhen: "writing, reviewing, testing or committing code",
    text: conventions,
  },
  {
    name: "GLOSSARY.md",
    summary: "the project's own words",
    loadWhen: "a term or abbreviation is unfamiliar",
    text: () => `# Glossary\n\n- **${TBD}** — ${TBD}\n`,
  },
];

/** The first text of every standard page. */
export function scaffold(survey: Survey, today: string): { name: string; text: string }[] {
  const index = paragraphs(
    `# Memory Index — ${fact(survey.name)}`,
    `_Last updated: ${today}_`,
    PAGES.map(({ name, summary, loadWhen }) => indexLine(name, summary, loadWhen)).join("\n"),
  );
  return [
    { name: INDEX, text: index },
    ...PAGES.map(({ name, text }) => ({ name, text: text(survey, today) })),
  ];
}

function project({ goal, stack, paths }: Survey): string {
  return paragraphs(
    "# Project",
    `**Goal:** ${fact(goal)}`,
    labelled("Stack", stack),
    `**Architecture:** ${TBD}`,
    labelled(
      "Key paths",
      paths.map(({ path, purpose }) => `\`${path}\` — ${purpose ?? TBD}`),
    ),
  );
}

function state({ branch, commits }: Survey, today: string): string {
  const where = branch === undefined ? "" : ` on ${fact(branch)}`;
  return paragraphs(
    "# Current State",
    `_As of ${today}_`,
    `**Working:** ${TBD}`,
    `**In progress:** ${TBD}`,
    `**Broken / unverified:** ${TBD}`,
    ...(commits.length > 0 ? [labelled(`Latest commits${where}`, commits)] : []),
  );
}

function conventions({ commands, checkers, guides }: Survey): string {
  const rules = [
    ...commands.map(({ command, runs }) =>
      runs ? `\`${command}\` runs \`${clip(runs, 120)}\`` : `\`${command}\``,
    ),
    ...checkers.map((checker) => `Code is checked by ${checker}`),
    ...guides.map((guide) => `Follow \`${guide}\``),
  ];
  return paragraphs("# Conventions", bullets(rules.length > 0 ? rules : [TBD]));
}

function labelled(label: string, items: readonly string[]): string {
  return `**${label}:**${items.length > 0 ? `\n${bullets(items)}` : ` ${TBD}`}`;
}

function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${fact(item)}`).join("\n");
}

function fact(text: string | undefined): string {
  return clip(oneLine(withoutControls(text ?? "")), LONGEST_FACT) || TBD;
}

function paragraphs(...all: string[]): string {
  return `${all.join("\n\n")}\n`;
}
