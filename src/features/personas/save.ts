import { extname } from "node:path";
import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { flag, idempotencyKey, type Parsed } from "../../engine/fields.js";
import type { Context } from "../../engine/operation.js";
import { type Warned, warned } from "../../engine/warnings.js";
import type { Folder } from "../../machine/folder.js";
import { OWN_PERSONAS, requireCheckout, untrusted } from "../projects/index.js";
import { type Catalog, ensureAgent, openCatalog } from "./catalog.js";
import { problemsOf } from "./operations.js";
import { REMOVED } from "./rules/layout.js";
import { readPersona } from "./rules/persona.js";
import { resourcesOf } from "./rules/resources.js";

export const WHERE = {
  project: flag("Put it in this repository's .rookery/personas, and not in the home"),
  replace: flag("Take the place of one with the same name"),
  idempotencyKey: idempotencyKey(),
};

export interface PersonaSaved extends Warned {
  readonly id: string;
  readonly file: string;
}

/** Saves a persona's file as it is, with what it names in `sources`. `place` is for errors. */
export async function savePersona(
  context: Context,
  source: string,
  place: string,
  { project, replace }: Omit<Parsed<typeof WHERE>, "idempotencyKey">,
  sources: readonly Pick<Folder, "has" | "bytes">[] = [],
): Promise<PersonaSaved> {
  const persona = readPersona(source, place);
  requireRoom(source);
  if (project && requireCheckout(context).untrusted().includes("personas")) throw untrusted();
  const catalog = await writableCatalog(context);
  const folder = project ? catalog.project! : catalog.home;
  const neighbours = catalog.all.filter((known) => known.folder === folder);
  const taken = ["index.md", "readme.md", ...neighbours.map((known) => known.fileName.toLowerCase())];
  let free = `${persona.id}.md`;
  for (let number = 2; taken.includes(free); number += 1) free = `${persona.id}-${number}.md`;
  const fileName = neighbours.find((known) => known.id === persona.id)?.fileName ?? free;
  const differs = (name: string, content: Uint8Array): boolean =>
    !Buffer.from(folder.bytes(name, LIMITS.personas.resourceBytes)).equals(content);
  const brought = resourcesOf(persona.text)
    .slice(0, LIMITS.personas.resources)
    .filter(({ name }) => /^(?:scripts|references)\/(?!.*\.\.)/.test(name))
    .flatMap(({ name, kind }) => {
      const content = sources.find((one) => one.has(name))?.bytes(name, LIMITS.personas.resourceBytes);
      return content ? [{ name, kind, content }] : [];
    });
  const inTheWay = [{ name: fileName, content: Buffer.from(source) }, ...brought]
    .filter(({ name, content }) => folder.has(name) && differs(name, content))
    .map(({ name }) => name);
  for (const name of inTheWay) {
    const user = neighbours.find(
      ({ id, text }) => id !== persona.id && resourcesOf(text).some((named) => named.name === name),
    );
    if (user)
      throw new RookeryError(
        "already_exists",
        `${folder.pathOf(name)} is the persona ${user.id}'s, and ${persona.id} brings another of that name.`,
        `Rename the new one, also where ${place} names it, and add it again. If both are to use the new one, copy it there first.`,
      );
  }
  if (inTheWay[0] !== undefined && !replace)
    throw new RookeryError(
      "already_exists",
      `${folder.pathOf(inTheWay[0])} exists already.`,
      "Edit that file, or pass --replace.",
    );

  if (project) requireCheckout(context).makeFolder?.(OWN_PERSONAS);
  for (const name of inTheWay)
    await setAside(catalog, name === fileName ? `${persona.id}.md` : name, folder, name);
  for (const { name, kind, content } of brought)
    if (!folder.has(name)) await folder.write(name, content, kind === "script");
  await folder.write(fileName, source);
  await ensureAgent(context, persona);
  await openCatalog(context);
  const problems = problemsOf({ ...persona, scope: project ? "project" : "home", folder, fileName });
  return { id: persona.id, file: folder.pathOf(fileName), ...warned(problems) };
}

export async function writableCatalog(context: Context): Promise<Catalog> {
  if (context.principal.actor.kind === "system")
    throw new RookeryError(
      "forbidden",
      "A system actor cannot change personas.",
      "Do it as an agent or a human.",
    );
  // Refuses an archived agent, and a home that is too new, before any file changes.
  await context.writeAside(async () => {});
  return openCatalog(context);
}

export function requireRoom(source: string): void {
  if (Buffer.byteLength(source) > LIMITS.personas.bytes)
    throw new RookeryError("invalid_input", "The persona is too long.", "Move some of it to a reference.");
}

/** Into the home, so that a repository stays clean. */
export async function setAside(
  { home }: Catalog,
  as: string,
  folder: Folder,
  fileName: string,
): Promise<string> {
  const ending = extname(as);
  const stem = REMOVED + as.slice(0, as.length - ending.length);
  let name = stem + ending;
  for (let number = 2; home.has(name); number += 1) name = `${stem}~${number}${ending}`;
  await home.write(name, folder.bytes(fileName, LIMITS.personas.resourceBytes));
  folder.remove(fileName);
  return home.pathOf(name);
}
