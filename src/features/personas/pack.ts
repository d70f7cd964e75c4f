import { basename, dirname } from "node:path";
import { RookeryError } from "../../core/errors.js";
import { PATTERN_KINDS, STATEMENT_KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import { localDay } from "../../core/time.js";
import { flag, phrase } from "../../engine/fields.js";
import { findStates } from "../../engine/find.js";
import { operation } from "../../engine/operation.js";
import { type Warned, warned } from "../../engine/warnings.js";
import { type Memory, renderMemories, SCOPE_FIELDS, selectMemories } from "../memory/index.js";
import { rendered } from "../records/index.js";
import { COUNCIL_STEPS, isClosed } from "../work/index.js";
import { type CatalogEntry, openCatalog } from "./catalog.js";
import { resourcesFor } from "./operations.js";
import { BUILT_IN, CONDUCTOR } from "./rules/built-in.js";
import { asciiName, isPackable, maskFile, maskRendered, packWarnings, zipSkill } from "./rules/pack-files.js";
import { PACK_NAME, packSkill } from "./rules/pack-pages.js";
import { personaTable } from "./rules/pages.js";
import { personaOf } from "./rules/patterns.js";
import { readPersona } from "./rules/persona.js";

export interface Packed extends Warned {
  readonly file: string;
  readonly personas: number;
  readonly patterns: number;
  /** How many memories, patterns and todos it had no room for. */
  readonly omitted: number;
}

/** The ending keeps a persona named "skill" from being a second SKILL.md. */
const entryOf = ({ id }: CatalogEntry): string => `personas/${asciiName(id)}-persona.md`;

export const pack = operation({
  summary: "Pack the conductor, personas, patterns and a snapshot of memory as a skill for Claude's apps",
  fields: {
    path: phrase(`The file to write: ${PACK_NAME}.skill unless given`, LIMITS.pathBytes),
    private: flag("Also the private and direct records that you may read"),
    allProjects: SCOPE_FIELDS.allProjects,
  },
  readOnly: false,
  async run(context, { path = `${PACK_NAME}.skill`, allProjects, ...input }): Promise<Packed> {
    const file = context.scope.absolute(path);
    const [target, name] = [await context.ports.files.folderAt(dirname(file)), basename(file)];
    if (target.has(name) && !name.endsWith(".skill"))
      throw new RookeryError(
        "already_exists",
        `${file} exists already.`,
        "Choose another name, or one that ends in .skill.",
      );
    const { personas, problems, home } = await openCatalog(context);
    const include = ({ placement }: Pick<Memory, "placement">): boolean =>
      input.private === true || !isClosed(placement.visibility);
    const { memory, patterns, omitted } = await context.read(async (snapshot) => {
      const learned = await selectMemories(context, snapshot, { allProjects, kind: [...PATTERN_KINDS] });
      const others = { ...learned, kinds: STATEMENT_KINDS.filter((kind) => !PATTERN_KINDS.includes(kind)) };
      const most = LIMITS.render.usual;
      const current = { ...learned, types: ["memory"] as const, statuses: ["current"] };
      const found = await findStates<Memory>(snapshot, current, most);
      const { text, omitted: left } = await rendered(context, snapshot, others, { most, include });
      return {
        memory: text,
        patterns: found.filter(include),
        omitted: left + (await snapshot.count(current)) - found.length,
      };
    });

    const ids = new Set(personas.map(({ id }) => id));
    const tiers = [...new Set(patterns.map((one) => personaOf(one, ids)))].flatMap((owner) =>
      renderMemories(
        owner === undefined ? "For everyone" : `For ${owner}`,
        patterns.filter((one) => personaOf(one, ids) === owner),
      ),
    );
    const conductor: CatalogEntry = personas.find(({ id }) => id === CONDUCTOR) ?? {
      ...readPersona(BUILT_IN.get(`${CONDUCTOR}.md`)!, CONDUCTOR),
      scope: "home",
      folder: home,
      fileName: `${CONDUCTOR}.md`,
    };
    const experts = personas.filter((persona) => persona !== conductor);
    const table = personaTable(experts.map((persona) => ({ ...persona, fileName: entryOf(persona) })));
    const lead = conductor.text.replace(/`(?=(?:references|scripts)\/)/g, "`personas/");
    const page = packSkill(lead, table, COUNCIL_STEPS, localDay(context.now));
    const learned = ["# Learned patterns", ...(tiers.length > 0 ? tiers : ["None yet."])].join("\n\n");

    const [files, warnings] = [new Map<string, Buffer>(), new Set(problems)];
    // It is made to be uploaded.
    const add = async (entry: string, content: Uint8Array, origin: string): Promise<void> => {
      const masked = await maskFile(content);
      if (!masked.equals(content))
        warnings.add(`${origin} seems to hold a secret, which is masked in the pack.`);
      if (!files.has(entry)) files.set(entry, masked);
      else if (!files.get(entry)!.equals(masked))
        warnings.add(`${origin} is left out: another file is ${entry}.`);
    };
    await add("SKILL.md", Buffer.from(page), "The conductor or a persona's description");
    files.set("memory.md", Buffer.from(await maskRendered(`${memory}\n`)));
    files.set("patterns.md", Buffer.from(await maskRendered(`${learned}\n`)));
    for (const persona of [conductor, ...experts]) {
      const { folder, fileName } = persona;
      if (persona !== conductor)
        await add(entryOf(persona), folder.bytes(fileName, LIMITS.personas.bytes), folder.pathOf(fileName));
      for (const { name: resource, path: at, missing } of resourcesFor(persona)) {
        if (missing) warnings.add(`${at} is missing, and is not in the pack.`);
        else if (!isPackable(resource)) warnings.add(`${at} is left out: Claude's apps may refuse its name.`);
        else await add(`personas/${resource}`, folder.bytes(resource, LIMITS.personas.resourceBytes), at);
      }
    }
    await target.write(name, await zipSkill(files));
    return {
      file,
      personas: experts.length,
      patterns: patterns.length,
      omitted,
      ...warned([...packWarnings(files.size), ...warnings].slice(0, LIMITS.list.most)),
    };
  },
});
