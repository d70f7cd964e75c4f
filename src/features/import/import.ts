import { invalidField, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { choice, flag, nonBlankText, phrase, required } from "../../engine/fields.js";
import { type Context, operation, requireHuman } from "../../engine/operation.js";
import { requireActive } from "../agents/index.js";
import { withProgress } from "../memory/index.js";
import { takeEvents } from "./events.js";
import type { Entry, Importer } from "./formats/entry.js";
import { learned } from "./formats/learned.js";
import { markdown } from "./formats/markdown/vaults.js";
import { formatsWithin } from "./formats/nested.js";
import { withoutChat } from "./formats/pasted/source.js";
import { recognise } from "./formats/recognise.js";
import { rookery } from "./formats/rookery.js";
import { takeAll } from "./pipeline.js";
import type { Surroundings } from "./port.js";
import { importsOf } from "./resume.js";
import { Run } from "./run.js";
import { type Counted, ImportTally } from "./tally.js";
import { tellingOfUnpaired } from "./unpaired.js";

export interface Imported extends Counted {
  readonly format: string;
  readonly dryRun: boolean;
  /** For `import undo`. Absent where nothing was added. */
  readonly id?: number;
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- the type of its input is inferred
export const importFile = (formats: readonly Importer[]) =>
  operation({
    summary:
      "Take in another tool's memory, conversations, a table or an export. A second run adds only what is new",
    fields: {
      path: required(nonBlankText("A file, a folder or a zip", LIMITS.pathBytes)),
      from: choice(
        "Its format: detected from its content unless given",
        formats.map(({ name }) => name),
      ),
      dryRun: flag("Only say what would happen"),
      visibility: choice("Who may read it: personal unless given. Nothing gets more readers than it had", [
        "private",
        "personal",
        "workspace",
        "public",
      ]),
      project: phrase('Put all of it in the project of this name, or in "." for the one here'),
      global: flag("Put all of it in no project"),
      textColumn: phrase("For a table: the column with the text"),
      dates: choice("For a table: how to read 03/04/2027", ["day-first", "month-first"]),
      report: phrase("A new file, which gets a line of JSON for every skipped entry", LIMITS.pathBytes),
    },
    readOnly: false,
    async run(
      context,
      { path, from, textColumn, dates, report: reportPath, ...importOptions },
    ): Promise<Imported> {
      const { principal, scope } = context;
      if (principal.actor.kind === "system") requireHuman(context, "import");
      await context.read((snapshot) => requireActive(snapshot, principal.actor, "forbidden"));
      const around = await surroundings(context);
      let source = await around.open(scope.absolute(path));
      let report: ReturnType<Surroundings["newReport"]> | undefined;
      try {
        // These two read a text with fences themselves.
        if (from !== markdown.name && !(await learned.recognises(source)))
          source = await withoutChat(source, textColumn, (from ?? textColumn) !== undefined);
        const importer = await recognise(formats, source, from, textColumn);
        if (!importer.openToAgents)
          requireHuman(context, `import ${importer.name}, since its records keep their authors`);
        if (importOptions.project !== undefined && importOptions.global)
          throw invalidField("global", 'contradicts "project"', "Give only one of them.");
        report = reportPath === undefined ? undefined : around.newReport(scope.absolute(reportPath));
        const tally = new ImportTally(report?.add);
        if (importer.general && from === undefined)
          tally.warn(...(await formatsWithin(formats, source, importer)));
        const run = new Run({
          context,
          around,
          source,
          format: importer.name,
          family: importer.sameAs ?? importer.name,
          importOptions,
          tally,
          past: await context.read(importsOf),
        });
        const read = (): AsyncIterable<Entry> =>
          importer.read(tellingOfUnpaired(source, tally), { textColumn, dates, now: context.now });
        await (importer === rookery ? takeEvents(run, read) : takeAll(run, read(), importer.mayRepeat)).catch(
          (error: unknown) => {
            if (run.id === undefined) throw error;
            const advice = ` What came before is stored: import again to go on, or run \`rookery import undo ${run.id}\`.`;
            throw withProgress(error, "", advice, { import: run.id });
          },
        );
        await run.finish();
        if (
          tally.result().present > 0 &&
          (importOptions.visibility ?? importOptions.project ?? importOptions.global)
        )
          tally.warn(
            "What was here already keeps its visibility and project. To change those, undo its import first.",
          );
        return defined({
          format: importer.name,
          ...tally.result(),
          dryRun: importOptions.dryRun ?? false,
          id: run.id,
        });
      } finally {
        source.close();
        report?.close();
      }
    },
  });

export function surroundings({ ports }: Context): Promise<Surroundings> {
  if (ports.surroundings) return ports.surroundings();
  throw new RookeryError("local_only", "There are no files to import here.", "Use the `rookery` command.");
}
