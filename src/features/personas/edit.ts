import { basename, dirname } from "node:path";
import { invalidField, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { quote } from "../../core/text.js";
import { idempotencyKey, list, nonBlankText, phrase, required } from "../../engine/fields.js";
import { once, operation, requireHuman } from "../../engine/operation.js";
import { RUNS_LOCALLY } from "../../engine/remote.js";
import { OWN_PERSONAS } from "../projects/index.js";
import { findPersona, openCatalog } from "./catalog.js";
import { personaName } from "./operations.js";
import { REMOTE_NEW_PERSONA } from "./remote.js";
import { personaBody } from "./rules/pages.js";
import { USUAL_EMOJI, writePersona } from "./rules/persona.js";
import { type Language, RUNNERS, resourcesOf, scriptFor, withScript } from "./rules/resources.js";
import { type PersonaSaved, requireRoom, savePersona, setAside, WHERE, writableCatalog } from "./save.js";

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
