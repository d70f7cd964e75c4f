import { hasCode } from "../../core/errors.js";
import { defined } from "../../core/objects.js";
import { type Operation, operation } from "../../engine/operation.js";
import { warned } from "../../engine/warnings.js";
import type { Importer } from "./formats/entry.js";
import { surroundings } from "./import.js";
import { ledgerOf } from "./ledger.js";

export interface Discovery {
  readonly format: string;
  readonly path: string;
  readonly files: number;
  readonly bytes: number;
  /** When something last came from it. */
  readonly importedAt?: string;
}

export interface Discovered {
  readonly items: Discovery[];
  readonly warnings?: string[];
}

const FIELDS = {};

export const discover = (formats: readonly Importer[]): Operation<typeof FIELDS, Discovered> =>
  operation({
    summary: "List what there is to import in the usual places. It imports nothing",
    fields: FIELDS,
    readOnly: true,
    async run(context): Promise<Discovered> {
      const around = await surroundings(context);
      const importedAt = new Map<string, string>();
      await context.read(async (snapshot) => {
        for await (const { format, path, at, undoneAt } of ledgerOf(snapshot))
          if (undoneAt === undefined && !importedAt.has(format + path)) importedAt.set(format + path, at);
      });
      const items: Discovery[] = [];
      const warnings: string[] = [];
      for (const importer of formats) {
        for (const path of new Set(importer.places?.flatMap((place) => around.pathsLike(place)))) {
          let source;
          try {
            source = await around.open(path);
            if (!(await importer.recognises(source))) continue;
            const [format, bytes] = [importer.name, source.files.reduce((sum, { size }) => sum + size, 0)];
            items.push({
              format,
              path,
              files: source.files.length,
              bytes,
              importedAt: importedAt.get(format + path),
            });
          } catch (error) {
            if (!hasCode(error, "invalid_input", "not_found", "too_large")) throw error;
            warnings.push(`${path}: ${error.message}`);
          } finally {
            source?.close();
          }
        }
      }
      return { items: items.map(defined), ...warned(warnings) };
    },
  });
