import { LIMITS } from "../../core/limits.js";
import { mergeTexts } from "../../core/three-way.js";
import { operation } from "../../engine/operation.js";
import { RUNS_LOCALLY } from "../../engine/remote.js";
import { openCatalog } from "./catalog.js";
import { BUILT_IN } from "./rules/built-in.js";
import { INSTALLED } from "./rules/layout.js";
import { writableCatalog } from "./save.js";

export interface PersonaRenewal {
  readonly file: string;
  /** `kept`: your edit or removal stands, since the release has nothing new. `set aside`: your version is at `yours`. */
  readonly outcome: "renewed" | "merged" | "kept" | "set aside";
  readonly yours?: string;
}

/** A name beside a file for the user's version of it, which overwrites no earlier one. */
export function besideOf(name: string, exists: (name: string) => boolean): string {
  let beside = `${name}.local-MERGE`;
  for (let number = 2; exists(beside); number += 1) beside = `${name}.${number}.local-MERGE`;
  return beside;
}

export const renewPersonas = operation({
  summary: "Bring the built-in personas up to this release, and keep what you changed in them",
  fields: {},
  readOnly: false,
  remote: RUNS_LOCALLY,
  async run(context): Promise<{ files: PersonaRenewal[]; custom: number }> {
    const { home } = await writableCatalog(context);
    const files: PersonaRenewal[] = [];
    for (const [name, text] of BUILT_IN) {
      const file = home.pathOf(name);
      const read = (path: string): Buffer => Buffer.from(home.bytes(path, LIMITS.personas.resourceBytes));
      const [base, bytes] = [read(INSTALLED + name).toString(), home.has(name) ? read(name) : undefined];
      const mine = bytes?.toString();
      if (mine !== text && (base === text || mine === undefined)) files.push({ file, outcome: "kept" });
      else if (mine !== text && mine !== undefined) {
        const merged = mergeTexts(base, mine, text, true);
        const yours =
          merged.conflict || !bytes!.equals(Buffer.from(mine)) ? besideOf(name, home.has) : undefined;
        if (yours) await home.write(yours, bytes!);
        await home.write(name, yours ? text : merged.text);
        files.push(
          yours
            ? { file, outcome: "set aside", yours: home.pathOf(yours) }
            : { file, outcome: mine === base ? "renewed" : "merged" },
        );
      }
      if (base !== text) await home.write(INSTALLED + name, text);
    }
    const { personas } = await openCatalog(context);
    return {
      files,
      custom: personas.filter(({ scope, fileName }) => scope === "project" || !BUILT_IN.has(fileName)).length,
    };
  },
});
