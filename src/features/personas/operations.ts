import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { decodeCursor, encodeCursor, fitPage } from "../../core/paging.js";
import { nonBlankText, phrase, required } from "../../engine/fields.js";
import { operation } from "../../engine/operation.js";
import { RUNS_LOCALLY } from "../../engine/remote.js";
import { type Warned, warned } from "../../engine/warnings.js";
import {
  type CatalogEntry,
  findPersona,
  openCatalog,
  type PersonaSummary,
  summaryOfPersona,
} from "./catalog.js";
import { UNFILLED } from "./rules/pages.js";
import { REQUIRED_SECTIONS, sectionOf } from "./rules/persona.js";
import { type Named, resourcesOf } from "./rules/resources.js";

/** Rookery only tells of it, and never runs or reads it. */
export interface Resource extends Named {
  readonly path: string;
  /** Where `invoke` is to be run. */
  readonly folder?: string;
  readonly missing?: true;
}

export interface WholePersona extends PersonaSummary {
  readonly text: string;
}

export const personaName = required(nonBlankText("The persona's name", LIMITS.labelBytes));

export const listPersonas = operation({
  summary: "List the personas of the home and of this project",
  fields: { cursor: phrase("From the page before") },
  readOnly: true,
  inViewer: true,
  remote: RUNS_LOCALLY,
  async run(context, { cursor }): Promise<{ items: PersonaSummary[]; cursor?: string } & Warned> {
    const { personas, problems } = await openCatalog(context);
    const [start] = cursor === undefined ? [0] : decodeCursor("personas", cursor, "cursor");
    const items = fitPage(personas.slice(start).map(summaryOfPersona), personas.length);
    const end = start + items.length;
    return defined({
      items,
      cursor: end < personas.length ? encodeCursor("personas", [end]) : undefined,
      ...warned(problems.slice(0, LIMITS.list.usual)),
    });
  },
});

export const showPersona = operation({
  summary: "Show one whole persona",
  fields: { name: personaName },
  readOnly: true,
  inViewer: true,
  remote: RUNS_LOCALLY,
  async run(context, { name }): Promise<WholePersona & { resources: Resource[] }> {
    const persona = findPersona(await openCatalog(context), name);
    return { ...summaryOfPersona(persona), text: persona.text, resources: resourcesFor(persona) };
  },
});

export const checkPersonas = operation({
  summary:
    "Check that personas can be read, have their sections, and that their scripts and references are there",
  fields: { name: phrase("Only this persona") },
  readOnly: true,
  remote: RUNS_LOCALLY,
  async run(context, { name }): Promise<{ ok: boolean; checked: number; problems: string[] }> {
    const catalog = await openCatalog(context);
    const chosen = name === undefined ? catalog.personas : [findPersona(catalog, name)];
    const problems = [...(name === undefined ? catalog.problems : []), ...chosen.flatMap(problemsOf)];
    return {
      ok: problems.length === 0,
      checked: chosen.length,
      problems: fitPage(problems, problems.length),
    };
  },
});

export function resourcesFor({ text, folder }: CatalogEntry): Resource[] {
  return resourcesOf(text)
    .slice(0, LIMITS.personas.resources)
    .map((named) =>
      defined({
        ...named,
        path: folder.pathOf(named.name),
        folder: named.invoke ? folder.path : undefined,
        missing: folder.has(named.name) ? undefined : (true as const),
      }),
    );
}

export function problemsOf(persona: CatalogEntry): string[] {
  const { description, triggers, text, folder, fileName } = persona;
  const empty = REQUIRED_SECTIONS.filter((title) => {
    const written = sectionOf(text, title)?.join("\n").trim();
    return !written || written.startsWith(UNFILLED);
  });
  const problems = [
    description === "" && "has no description",
    triggers.length === 0 && "has no triggers",
    empty.length > 0 && `has yet to say its ${empty.join(", ")}`,
    ...resourcesFor(persona).map(
      ({ kind, name, missing }) => missing && `names the ${kind} ${name}, which is missing`,
    ),
  ];
  return problems.flatMap((problem) => (problem ? [`${folder.pathOf(fileName)} ${problem}.`] : []));
}
