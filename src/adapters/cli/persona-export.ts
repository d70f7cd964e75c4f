import type { Service } from "../../app.js";
import { invalidField, RookeryError } from "../../core/errors.js";
import { oneLine } from "../../core/text.js";
import type { Loaded } from "../../engine/command.js";
import { flag, list } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { lines } from "../../engine/text.js";
import { showWarnings, warned } from "../../engine/warnings.js";
import type { WholePersona } from "../../features/personas/operations.js";
import { CONDUCTOR } from "../../features/personas/rules/built-in.js";
import { HARNESSES, harnessNamed } from "../../harnesses/list.js";
import { runningInstallation } from "../../harnesses/setup/installation.js";

const FIELDS = {
  harnesses: list("All that are installed and have subagents, unless given", "commas"),
  remove: flag("Take out the files that were exported"),
};

export const personaExportCommand: Loaded = {
  summary: "Write the home's personas as subagents of your harnesses",
  fields: FIELDS,
  async run({ input, terminal, home, connect }) {
    const { harnesses: named = [], remove } = parseInput(FIELDS, input);
    const [{ exportSubagents }, { Draft }] = [
      await import("../../harnesses/setup/subagents.js"),
      await import("../../harnesses/setup/draft.js"),
    ];
    const drafts = await Draft.ofEach(HARNESSES, runningInstallation(home));
    const known = drafts.filter(({ description }) => description.subagents);
    const chosen = named.map((name) => {
      const draft = known.find(({ harness }) => harness === harnessNamed(name)?.name);
      if (!draft)
        throw invalidField(
          "harnesses",
          `names ${oneLine(name)}, which has no subagents`,
          `Use any of ${known.map(({ harness }) => harness).join(", ")}.`,
        );
      if (!draft.installed)
        throw new RookeryError(
          "not_found",
          `${draft.harness} is not installed.`,
          "Install it and start it once.",
        );
      return draft;
    });
    // Away from the project, whose personas are not for every repository.
    const { personas, warnings } = remove
      ? { personas: [], warnings: [] }
      : await allPersonas(connect({ cwd: "" }));
    const files = (chosen.length > 0 ? chosen : known.filter(({ installed }) => installed)).flatMap((draft) =>
      exportSubagents(draft, personas),
    );
    await terminal.result({ files, ...warned(warnings) }, (result, paint) =>
      lines(
        files.length === 0 &&
          "No file to write or remove: no installed harness has subagents, or none were exported.",
        ...files.map(({ action, file }) =>
          oneLine(`${action === "kept" ? "kept, being yours" : action}: ${file}`),
        ),
        ...showWarnings(result, paint),
      ),
    );
    return undefined;
  },
};

/** The conductor is whoever talks to the user, and no subagent. */
async function allPersonas(service: Service): Promise<{ personas: WholePersona[]; warnings: string[] }> {
  const personas = [];
  let warnings: string[];
  let cursor: string | undefined;
  do {
    const page = await service.run("persona.list", { cursor });
    for (const { id } of page.items)
      if (id !== CONDUCTOR) personas.push(await service.run("persona.show", { name: id }));
    cursor = page.cursor;
    warnings = [...(page.warnings ?? [])];
  } while (cursor !== undefined);
  return { personas, warnings };
}
