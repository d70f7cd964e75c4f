import { basename, dirname, extname } from "node:path";
import { invalidField, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { quote } from "../../core/text.js";
import {
  flag,
  idempotencyKey,
  list,
  nonBlankText,
  type Parsed,
  phrase,
  required,
} from "../../engine/fields.js";
import { type Context, once, operation, requireHuman } from "../../engine/operation.js";
import { RUNS_LOCALLY } from "../../engine/remote.js";
import { type Warned, warned } from "../../engine/warnings.js";
import type { Folder } from "../../machine/folder.js";
import { requireCheckout } from "../projects/enter.js";
import { OWN_PERSONAS, untrusted } from "../projects/trust/rules.js";
import { type Catalog, ensureAgent, findPersona, openCatalog } from "./catalog.js";
import { personaName, problemsOf } from "./operations.js";
import { REMOTE_NEW_PERSONA } from "./remote.js";
import { REMOVED } from "./rules/layout.js";
import { personaBody } from "./rules/pages.js";
import { readPersona, USUAL_EMOJI, writePersona } from "./rules/persona.js";
import { type Language, RUNNERS, resourcesOf, scriptFor, withScript } from "./rules/resources.js";

export interface PersonaSaved extends Warned {
  readonly id: string;
  readonly file: string;
}

const WHERE = {
  project: flag("Put it in this repository's .rookery/personas, and not in the home"),
  replace: flag("Take the place of one with the same name"),
  idempotencyKey: idempotencyKey(),
};
const section = (about: string): ReturnType<typeof phrase> => phrase(about, LIMITS.detailBytes);

export const newPersona = operation({
  summary: "Make a persona from the template. Summon domain-researcher first, to fill it from sources",
  fields: {
    name: personaName,
    emoji: phrase("What it speaks under"),
    description: phrase("What it is for, in one line"),
    triggers: list("Words and phrases that call for it", "commas"),
    context: section("Who it works for, and what it knows"),
    mission: section("What it achieves"),
    instructions: section("Its steps"),
    guidelines: section("How it works, and what it avoids"),
    format: section("The form of its answers"),
    ...WHERE,
  },
  readOnly: false,
  remote: REMOTE_NEW_PERSONA,
  run: (
    context,
    { name, emoji = USUAL_EMOJI, description = "", triggers = [], ...input },
  ): Promise<PersonaSaved> =>
    once(context, () =>
      savePersona(
        context,
        writePersona({ name, emoji, description, triggers, text: personaBody({ name, emoji }, input) }),
        "the persona",
        input,
      ),
    ),
});

export const addPersona = operation({
  summary: "Add a persona from a file, unchanged, with the scripts and references that it names",
  fields: { path: required(nonBlankText("Its file", LIMITS.pathBytes)), ...WHERE },
  readOnly: false,
  remote: REMOTE_NEW_PERSONA,
  run: (context, input): Promise<PersonaSaved> =>
    once(context, async () => {
      const path = context.scope.absolute(input.path);
      const { scope, ports } = context;
      // Or an agent could make a stranger's persona the home's own, for every project.
      const from = ports.checkouts.at(path)?.checkout() ?? scope.checkout();
      if (path.replaceAll("\\", "/").includes(OWN_PERSONAS) && from?.untrusted().includes("personas"))
        requireHuman(context, "add a persona from a checkout that is not trusted");
      const source = (await ports.files.folderAt(dirname(path), "/")).text(
        basename(path),
        LIMITS.personas.bytes,
      );
      const beside = await ports.files.folderAt(dirname(path));
      // Professor Synapse keeps scripts and references beside the folder of its agents. A repository ends at its root.
      const above = beside.names().includes(".git")
        ? []
        : [await ports.files.folderAt(dirname(dirname(path)))];
      return savePersona(context, source, path, input, [beside, ...above]);
    }),
});

export const removePersona = operation({
  summary: "Remove a persona. Its file is set aside, and its agent and memories stay",
  fields: { name: personaName, idempotencyKey: idempotencyKey() },
  readOnly: false,
  remote: RUNS_LOCALLY,
  run: (context, { name }): Promise<{ id: string; movedTo: string }> =>
    once(context, async () => {
      const catalog = await writableCatalog(context);
      const { id, folder, fileName } = findPersona(catalog, name);
      const movedTo = await setAside(catalog, `${id}.md`, folder, fileName);
      await openCatalog(context);
      return { id, movedTo };
    }),
});

export const newScript = operation({
  summary: "Start a script for a persona, with its --help, and list it in the persona's table",
  fields: {
    name: personaName,
    script: required(
      nonBlankText(
        `Its file name, ending in ${Object.keys(RUNNERS)
          .map((one) => `.${one}`)
          .join(", ")}`,
        LIMITS.labelBytes,
      ),
    ),
    purpose: required(nonBlankText("What it does, in one line", LIMITS.labelBytes)),
    idempotencyKey: idempotencyKey(),
  },
  readOnly: false,
  remote: RUNS_LOCALLY,
  run: (context, { name, script, purpose }): Promise<{ file: string }> =>
    once(context, async () => {
      const [, stem, language = "py"] =
        /^([\p{L}\p{N}][\p{L}\p{N}_-]{0,63})(?:\.(py|sh|mjs))?$/u.exec(script) ?? [];
      if (stem === undefined)
        throw invalidField(
          "script",
          `cannot be ${quote(script)}`,
          "Give a name like rest-hours.py, .sh or .mjs.",
        );
      const { folder, fileName, text } = findPersona(await writableCatalog(context), name);
      const path = `scripts/${stem}.${language}`;
      if (folder.has(path))
        throw new RookeryError(
          "already_exists",
          `${folder.pathOf(path)} exists already.`,
          "Choose another name.",
        );
      const row = {
        kind: "script" as const,
        name: path,
        purpose,
        invoke: `${RUNNERS[language as Language]} ${path} --help`,
      };
      const listed = resourcesOf(text).some((known) => known.name === path && known.purpose !== undefined);
      const source = listed ? undefined : withScript(folder.text(fileName, LIMITS.personas.bytes), row);
      if (source) requireRoom(source);
      await folder.write(path, scriptFor(language as Language, `${stem}.${language}`, purpose), true);
      if (source) await folder.write(fileName, source);
      return { file: folder.pathOf(path) };
    }),
});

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

function requireRoom(source: string): void {
  if (Buffer.byteLength(source) > LIMITS.personas.bytes)
    throw new RookeryError("invalid_input", "The persona is too long.", "Move some of it to a reference.");
}

/** Into the home, so that a repository stays clean. */
async function setAside({ home }: Catalog, as: string, folder: Folder, fileName: string): Promise<string> {
  const ending = extname(as);
  const stem = REMOVED + as.slice(0, as.length - ending.length);
  let name = stem + ending;
  for (let number = 2; home.has(name); number += 1) name = `${stem}~${number}${ending}`;
  await home.write(name, folder.bytes(fileName, LIMITS.personas.resourceBytes));
  folder.remove(fileName);
  return home.pathOf(name);
}
