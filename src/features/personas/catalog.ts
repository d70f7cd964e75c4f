import { ownId } from "../../core/actors.js";
import { hasCode, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { didYouMean } from "../../core/suggest.js";
import { clip, quote } from "../../core/text.js";
import type { Context } from "../../engine/operation.js";
import type { Folder } from "../../machine/folder.js";
import { agentRecordId, agentType, decideCreateAgent, knownAgent } from "../agents/index.js";
import { EVERY_PERSONA, personaId } from "../memory/index.js";
import { waitingLine } from "../projects/index.js";
import { BUILT_IN } from "./rules/built-in.js";
import { INDEX_FILE, INSTALLED, REMOVED } from "./rules/layout.js";
import { indexPage } from "./rules/pages.js";
import { type Persona, readPersona } from "./rules/persona.js";

// Personas are files, read afresh on each call.

export interface CatalogEntry extends Persona {
  readonly scope: "home" | "project";
  readonly folder: Folder;
  readonly fileName: string;
}

export interface Catalog {
  readonly personas: readonly CatalogEntry[];
  /** With those of the home that a project's stands in for. */
  readonly all: readonly CatalogEntry[];
  readonly home: Folder;
  readonly project?: Folder;
  /** For each file that could not be used. */
  readonly problems: readonly string[];
}

export interface PersonaSummary extends Omit<Persona, "text"> {
  readonly scope: CatalogEntry["scope"];
  readonly file: string;
}

/** A project's persona stands in for the home's of the same name. */
export async function openCatalog(context: Context): Promise<Catalog> {
  // The store makes the home, with the right mode.
  await context.read((snapshot) => snapshot.head());
  const { home, project } = await context.scope.personaFolders();
  const waits = context.scope.checkout()?.untrusted().includes("personas");
  const problems = waits ? [waitingLine(["personas"])] : [];
  const quietly = (work: Promise<void>): Promise<unknown> =>
    work.catch((error: unknown) => problems.push(problemIn(error)));
  for (const [name, text] of BUILT_IN)
    if (!home.has(INSTALLED + name)) await quietly(install(home, name, text));

  const own = personasIn(home, "home", problems);
  await quietly(writeIndex(home, indexPage(own)));
  const all = [...own, ...(project ? personasIn(project, "project", problems) : [])];
  return { personas: [...new Map(all.map((one) => [one.id, one])).values()], all, home, project, problems };
}

export function findPersona({ personas, problems }: Catalog, name: string): CatalogEntry {
  const found = personas.find(({ id }) => id === personaId(name));
  if (found) return found;
  const hint = didYouMean(
    personaId(name),
    personas.map(({ id }) => id),
  );
  const unread = problems.length > 0 ? ` Not read: ${problems[0]}` : "";
  throw new RookeryError(
    "not_found",
    `There is no persona ${quote(name)}.${unread}`,
    `${hint}\`rookery persona list\` shows them all.`,
  );
}

/** Unlike `openCatalog`, it writes nothing. */
export async function personaIds({ scope }: Context): Promise<Set<string>> {
  const { home, project } = await scope.personaFolders();
  const coming = [...BUILT_IN].filter(([name]) => !name.includes("/") && !home.has(INSTALLED + name));
  const personas = [
    ...coming.map(([name, text]) => readPersona(text, name)),
    ...personasIn(home, "home", []),
    ...(project ? personasIn(project, "project", []) : []),
  ];
  return new Set(personas.map(({ id }) => id));
}

/** A warning if a memory names a persona that is not among `known`. It may yet be made, so it is no error. */
export function unknownPersona(name: string | undefined, known: ReadonlySet<string>): string[] {
  if (name === undefined || name === EVERY_PERSONA || known.has(personaId(name))) return [];
  return [
    `There is no persona ${quote(name)}, so no summon takes this as its own. ${didYouMean(personaId(name), known)}\`rookery revise ID --persona NAME\` corrects it.`,
  ];
}

/** By the name in a file, whatever the file is called. */
export async function wasRemoved({ ports }: Context, { home }: Catalog, id: string): Promise<boolean> {
  if (home.has(`${REMOVED}${id}.md`)) return true;
  const removed = await ports.files.folderAt(home.pathOf(REMOVED), home.path);
  return personasIn(removed, "home", []).some((persona) => persona.id === id);
}

export function summaryOfPersona({
  id,
  name,
  emoji,
  description,
  triggers,
  scope,
  folder,
  fileName,
}: CatalogEntry): PersonaSummary {
  return {
    id,
    name,
    emoji,
    description: clip(description, LIMITS.passageLength),
    triggers: triggers.slice(0, LIMITS.listItems),
    scope,
    file: folder.pathOf(fileName),
  };
}

/** A persona is an agent. Gives that agent's id, which is another only where the name is an alias. */
export async function ensureAgent(
  context: Context,
  { name, description, ...persona }: Persona,
): Promise<string> {
  const id = ownId(context.principal, persona.id);
  const known = await context.read((snapshot) => knownAgent(context, snapshot, id));
  if (known) return known.agentId;
  await context.writeAside(async (writer) => {
    if (await knownAgent(context, writer.transaction, id)) return;
    const details = defined({
      agentId: id,
      name: clip(name, 200),
      description: clip(description, 300) || undefined,
    });
    await writer.commit(agentType, agentRecordId(id), decideCreateAgent([], details, context.principal));
  });
  return id;
}

async function install(home: Folder, name: string, text: string): Promise<void> {
  if (!home.has(name)) await home.write(name, text);
  await home.write(INSTALLED + name, text);
}

/** A file of that name that Rookery did not write is left alone. */
async function writeIndex(home: Folder, text: string): Promise<void> {
  const before = home.has(INDEX_FILE) ? home.text(INDEX_FILE, LIMITS.pages.totalBytes) : undefined;
  if (before !== text && (before?.startsWith(text.slice(0, text.indexOf("\n"))) ?? true))
    await home.write(INDEX_FILE, text);
}

export function personaFiles(folder: Folder): string[] {
  return folder.names().filter((name) => /^[^.].*\.md$/i.test(name) && !/^(?:index|readme)\.md$/i.test(name));
}

function personasIn(folder: Folder, scope: CatalogEntry["scope"], problems: string[]): CatalogEntry[] {
  const names = personaFiles(folder);
  if (names.length > LIMITS.personas.count)
    problems.push(`${folder.path} has over ${LIMITS.personas.count} personas, and the rest were not read.`);
  const found = new Map<string, CatalogEntry>();
  // The shortest name first, so that a copy never takes the place of its original.
  for (const fileName of names.toSorted((a, b) => a.length - b.length).slice(0, LIMITS.personas.count)) {
    try {
      const persona = readPersona(folder.text(fileName, LIMITS.personas.bytes), folder.pathOf(fileName));
      const twin = found.get(persona.id);
      if (twin)
        problems.push(
          `${folder.pathOf(fileName)} has the same name as ${twin.fileName}, and is not used. Rename or remove one.`,
        );
      else found.set(persona.id, { ...persona, scope, folder, fileName });
    } catch (error) {
      problems.push(problemIn(error));
    }
  }
  return [...found.values()].toSorted((a, b) => (a.id < b.id ? -1 : 1));
}

function problemIn(error: unknown): string {
  if (hasCode(error, "invalid_input", "not_found", "storage", "disk_full")) return error.problem;
  throw error;
}
