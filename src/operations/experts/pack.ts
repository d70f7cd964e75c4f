import { basename, dirname } from "node:path";
import { RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { localDay } from "../../core/time.js";
import { type Memory, PATTERN_KINDS, STATEMENT_KINDS } from "../../memory/memory.js";
import { renderMemories } from "../../memory/render.js";
import { BUILT_IN, CONDUCTOR } from "../../personas/built-in.js";
import { PACK_NAME, packSkill } from "../../personas/pack-pages.js";
import { personaTable } from "../../personas/pages.js";
import { personaOf } from "../../personas/patterns.js";
import { readPersona } from "../../personas/persona.js";
import { maskSecrets } from "../../secrets/mask.js";
import { COUNCIL_STEPS } from "../../work/council.js";
import { isClosed } from "../../work/work.js";
import { flag, phrase } from "../fields.js";
import { findStates } from "../find.js";
import { operation } from "../operation.js";
import { type Warned, warned } from "../present.js";
import { SCOPE_FIELDS, selectMemories } from "../scope.js";
import { rendered } from "../upkeep/render.js";
import { resourcesFor } from "./personas.js";
import { openShelf } from "./shelf.js";

export interface Packed extends Warned {
  readonly file: string;
  readonly personas: number;
  readonly patterns: number;
  /** How many memories and todos the snapshot had no room for. */
  readonly omitted: number;
}

export const pack = operation({
  summary: "Pack the conductor, personas, patterns and a snapshot of memory as a skill for Claude's apps",
  fields: {
    path: phrase(`The file to write: ${PACK_NAME}.skill unless given`, LIMITS.pathBytes),
    private: flag("Also the private and direct records that you may read"),
    allProjects: SCOPE_FIELDS.allProjects,
  },
  readOnly: false,
  async run(context, { path = `${PACK_NAME}.skill`, allProjects, ...input }): Promise<Packed> {
    const file = context.workplace.absolute(path);
    const [target, name] = [await context.workplace.folderAt(dirname(file)), basename(file)];
    if (target.has(name) && !name.endsWith(".skill"))
      throw new RookeryError(
        "already_exists",
        `${file} exists already.`,
        "Choose another name, or one that ends in .skill.",
      );
    const { personas, problems } = await openShelf(context);
    const include = ({ placement }: Pick<Memory, "placement">): boolean =>
      input.private === true || !isClosed(placement.visibility);
    const { snapshot: memory, patterns } = await context.read(async (snapshot) => {
      const learned = await selectMemories(context, snapshot, { allProjects, kind: [...PATTERN_KINDS] });
      const others = { ...learned, kinds: STATEMENT_KINDS.filter((kind) => !PATTERN_KINDS.includes(kind)) };
      return {
        snapshot: await rendered(context, snapshot, others, { most: LIMITS.render.usual, include }),
        patterns: (
          await findStates<Memory>(
            snapshot,
            { ...learned, types: ["memory"], statuses: ["current"] },
            LIMITS.render.usual,
          )
        ).filter(include),
      };
    });

    const ids = new Set(personas.map(({ id }) => id));
    const tiers = [...new Set(patterns.map((one) => personaOf(one, ids)))].flatMap((owner) =>
      renderMemories(
        owner === undefined ? "For everyone" : `For ${owner}`,
        patterns.filter((one) => personaOf(one, ids) === owner),
      ),
    );
    const conductor =
      personas.find(({ id }) => id === CONDUCTOR) ?? readPersona(BUILT_IN.get(`${CONDUCTOR}.md`)!, CONDUCTOR);
    const experts = personas.filter((persona) => persona !== conductor);
    const table = personaTable(
      experts.map((persona) => ({ ...persona, fileName: `${persona.id}-persona.md` })),
      "personas/",
    );
    // It is made to be uploaded.
    const files = new Map<string, string | Uint8Array>([
      [
        "SKILL.md",
        packSkill(
          conductor.text.replaceAll("`references/", "`personas/references/"),
          table,
          COUNCIL_STEPS,
          localDay(context.now),
        ),
      ],
      ["memory.md", await maskSecrets(`${memory.text}\n`)],
      [
        "patterns.md",
        await maskSecrets(
          `${["# Learned patterns", ...(tiers.length > 0 ? tiers : ["None yet."])].join("\n\n")}\n`,
        ),
      ],
    ]);
    const warnings = [...problems];
    for (const persona of personas) {
      const { id, folder, fileName } = persona;
      if (persona !== conductor)
        files.set(`personas/${id}-persona.md`, folder.bytes(fileName, LIMITS.personas.bytes));
      for (const { name: resource, path: at, missing } of resourcesFor(persona)) {
        if (missing || resource.includes("..")) warnings.push(`${at} is missing, and is not in the pack.`);
        else files.set(`personas/${resource}`, folder.bytes(resource, LIMITS.personas.resourceBytes));
      }
    }
    const { zipSync } = await import("../../personas/libraries.js");
    await target.write(
      name,
      zipSync(
        Object.fromEntries(
          [...files].map(([entry, content]) => [`${PACK_NAME}/${entry}`, Buffer.from(content)]),
        ),
      ),
    );
    return {
      file,
      personas: experts.length,
      patterns: patterns.length,
      omitted: memory.omitted,
      ...warned(warnings.slice(0, LIMITS.list.most)),
    };
  },
});
