import { hasCode, invalidField } from "../../../core/errors.js";
import { LEARNED_FILE, PACK_NAME } from "../../personas/index.js";
import type { Importer } from "./entry.js";
import { notUtf8, startOf } from "./files.js";
import { formatsWithin } from "./nested.js";
import type { Source } from "./source.js";

/** The importer for a source. One that is named must recognise it too, so that a wrong name stores nothing wrong. */
export async function recognise(
  formats: readonly Importer[],
  source: Source,
  from?: string,
  textColumn?: string,
): Promise<Importer> {
  await refuseOwnPack(source);
  // UTF-16, as Windows PowerShell writes by default, would be no reader's format.
  if (source.only && /^[^]{0,2}[^\0]\0[^\0]\0/.test(await startOf(source.only, 8)))
    throw notUtf8({ name: source.path });
  const name = from ?? (textColumn === undefined ? undefined : "rows");
  const candidates = formats.filter((importer) => importer.name === (name ?? importer.name));
  let damage: unknown;
  for (const importer of [false, true].flatMap((last) =>
    candidates.filter(({ general = false }) => general === last),
  )) {
    // Nothing general may take a broken database's folder for plain notes.
    if (importer.general && damage) break;
    try {
      if (await importer.recognises(source, from !== undefined)) return importer;
    } catch (error) {
      if (!hasCode(error, "invalid_input")) throw error;
      damage ??= error;
    }
  }
  throw damage ?? (await refusalOf(formats, source, name));
}

/** As Markdown, it would bring back a copy of what this home knows. */
async function refuseOwnPack(source: Source): Promise<void> {
  const skill = source.only ? undefined : source.file("SKILL.md");
  if (skill && (await startOf(skill)).split(/\r?\n/).includes(`name: ${PACK_NAME}`))
    throw invalidField(
      "path",
      `names ${source.path}, which is a packed skill and not what one has learned`,
      `Ask the skill for ${LEARNED_FILE} at the end of a conversation, and import that.`,
    );
}

async function refusalOf(
  formats: readonly Importer[],
  source: Source,
  name: string | undefined,
): Promise<Error> {
  const { path, only, files } = source;
  const refusal = (problem: string, nextStep: string): Error =>
    invalidField("path", `names ${path}, which ${problem}`, nextStep);
  if ((await only?.database())?.columns("events").includes("clock"))
    return refusal("is a backup of Rookery", "Use `rookery restore`.");
  if (source.file("xl/workbook.xml") ?? (source.file("content.xml") && /\.ods$/i.test(path)))
    return refusal("is a spreadsheet", 'Save its sheet as "CSV UTF-8", and import that.');
  const within = await formatsWithin(formats, source);
  if (within.length > 0)
    return refusal(`is not itself in ${name ? `the format ${name}` : "any format"}`, within.join(" "));
  if (files.length === 0) return refusal("holds no files", "Check the path.");
  if (name !== undefined)
    return refusal(`is not in the format ${name}`, "Leave out --from to have its format detected.");
  return refusal(
    "is of no format that this release imports",
    `It imports ${formats.map((importer) => importer.name).join(", ")}.`,
  );
}
