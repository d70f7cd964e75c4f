import { oneLine, plural } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";
import type { ExportedFolder } from "./folder.js";

export function showExportedFolder(result: ExportedFolder, paint: Paint): string {
  const { folder, written, unchanged, removed, kept, unknown } = result;
  return lines(
    `Exported to ${oneLine(folder)}: ${plural(written, "note")} written, ${unchanged} unchanged, ${removed} removed.`,
    kept.length > 0 &&
      paint(
        "warn",
        "These were edited there, so they stay as they are. Delete one to let the export decide:",
      ),
    ...kept.map((path) => `  ${oneLine(path)}`),
    unknown > 0 &&
      paint(
        "warn",
        `It also holds notes of ${plural(unknown, "record")} that you cannot read in this home. They stay.`,
      ),
  );
}
