import { join, posix } from "node:path";
import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { withoutPrivate } from "../../core/secrets/private.js";
import { stateOf } from "../../engine/find.js";
import { parseInput } from "../../engine/input.js";
import { homeOf } from "../../engine/workplace.js";
import type { Folder } from "../../machine/folder.js";
import {
  decideSet,
  type Profile,
  personOf,
  profileKey,
  profileRecordId,
  profileType,
  setProfile,
} from "../agents/index.js";
import { openCatalog, readPersona, resourcesOf, savePersona, wasRemoved } from "../personas/index.js";
import { NOTES_FILE, notesFile, refreshViews } from "../views/index.js";
import type { Authors } from "./authors.js";
import type { Entry } from "./formats/entry.js";
import { PACKED } from "./formats/source.js";
import { digestOfFile, markOf } from "./ledger.js";
import type { Run } from "./run.js";
import { PRESENT } from "./tally.js";

// What is the user's and is no record. Nothing that is here is ever replaced.

type Of<Type> = Extract<Entry, { type: Type }>;

export function takeProfile(run: Run, { place, ...entry }: Of<"profile">): Promise<void> {
  const { key: typed, value } = parseInput(setProfile.fields, { key: entry.key, value: entry.value });
  const [person, key] = [personOf(run.context.principal), profileKey(typed)];
  return run.write(async (writer) => {
    const id = profileRecordId(person);
    const profile = await stateOf<Profile>(writer.transaction, id);
    const held = profile?.entries.find((one) => one.key === key)?.value;
    const thing = ["profile", key, value];
    if (held === value || (await markOf(writer.transaction, thing))) {
      run.tally.skip(place, PRESENT);
      return;
    }
    if (held !== undefined)
      throw new RookeryError(
        "already_exists",
        `The profile has another ${key}, which stays.`,
        `To take this one, run \`rookery profile set\`. It is: ${value}`,
      );
    await writer.commit(profileType, profile ?? id, decideSet(profile, person, key, value), run.by());
    run.tally.add("profile");
    await run.mark(writer, thing);
  });
}

export async function takeNotes(
  run: Run,
  authors: Authors,
  { place, agent, text }: Of<"notes">,
): Promise<void> {
  const { context, tally } = run;
  const { id } = await run.write((writer) => authors.actor(writer, { kind: "agent", id: agent }));
  const thing = ["notes", id, text.trim()];
  const folder = await context.ports.files.folderAt(join(homeOf(context), "agents", id));
  const before = folder.has(NOTES_FILE) ? folder.text(NOTES_FILE, LIMITS.import.wholeBytes) : notesFile(id);
  if (before.includes(text.trim()) || (await context.read((snapshot) => markOf(snapshot, thing)))) {
    tally.skip(place, PRESENT);
    return;
  }
  if (!run.importOptions.dryRun) {
    // It makes the agent's folder, with the right mode.
    await refreshViews(context);
    const after = `${before}\n${text.trim()}\n`;
    await folder.write(NOTES_FILE, after);
    const size = Buffer.byteLength(before);
    run.entry.files.push({ folder: folder.path, name: NOTES_FILE, digest: digestOfFile(after), size });
  }
  tally.add("notes");
  await run.write((writer) => run.mark(writer, thing));
}

/** Gives its id if it is new. One that was removed stays so. */
export async function takePersona(
  run: Run,
  authors: Authors,
  { source, place, folder }: Of<"persona">,
): Promise<string | undefined> {
  const { context, tally } = run;
  if (typeof source !== "string")
    throw new RookeryError("invalid_input", "It is not text.", "Give a persona as the text of its file.");
  const persona = readPersona(source, place);
  const catalog = await openCatalog(context);
  const known = catalog.personas.find(({ id }) => id === persona.id);
  const thing = ["persona", persona.id, persona.text];
  const came = await context.read((snapshot) => markOf(snapshot, thing));
  if (known && !came && known.text !== persona.text)
    throw new RookeryError(
      "already_exists",
      `There is another persona ${persona.id}, which stays.`,
      "To take this one, save it as a file and run `rookery persona add FILE --replace`.",
    );
  if (known || came || (await wasRemoved(context, catalog, persona.id))) {
    tally.skip(place, PRESENT);
    return undefined;
  }
  if (!run.importOptions.dryRun) {
    const { home } = catalog;
    const brought = await resourcesFrom(run, persona.text, folder);
    const lacking = [...brought.keys()].filter((name) => !home.has(name));
    const beside: Pick<Folder, "has" | "bytes"> = {
      has: (name) => brought.has(name),
      bytes: (name) => brought.get(name)!,
    };
    const { file, warnings = [] } = await savePersona(context, source, place, {}, [beside]);
    tally.warn(...warnings);
    for (const name of [file.slice(home.path.length + 1), ...lacking].filter(home.has))
      run.entry.files.push({
        folder: home.path,
        name,
        digest: digestOfFile(home.bytes(name, LIMITS.personas.resourceBytes)),
      });
  }
  await run.write((writer) => authors.forPersona(writer, persona.id));
  tally.add("persona");
  await run.write((writer) => run.mark(writer, thing));
  return persona.id;
}

async function resourcesFrom(
  { source }: Run,
  text: string,
  folder: string | undefined,
): Promise<Map<string, Uint8Array>> {
  const found = new Map<string, Uint8Array>();
  for (const { name } of folder === undefined ? [] : resourcesOf(text).slice(0, LIMITS.personas.resources)) {
    const file = source.file(posix.join(folder!, name));
    if (!file || file.size > LIMITS.personas.resourceBytes || PACKED.test(name)) continue;
    const chunks = [];
    for await (const chunk of file.bytes()) chunks.push(chunk);
    const bytes = Buffer.concat(chunks);
    const open = withoutPrivate(bytes.toString());
    found.set(name, open === bytes.toString() ? bytes : Buffer.from(open));
  }
  return found;
}
