import { actorName } from "../../core/actors.js";
import { oneLine, plural } from "../../core/text.js";
import { shortTime } from "../../core/time.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";
import { showWarnings, type Warned } from "../../engine/warnings.js";
import type { Discovery } from "./discover.js";
import type { Imported } from "./import.js";
import type { PastImport } from "./ledger.js";
import type { Skips } from "./tally.js";
import type { Undone } from "./undo.js";

const PLURALS: Readonly<Record<string, string>> = {
  memory: "memories",
  dependency: "dependencies",
  kudos: "kudos",
  notes: "files of notes",
  profile: "lines of the profile",
};
const SINGULARS: Readonly<Record<string, string>> = {
  notes: "file of notes",
  profile: "line of the profile",
};
const MOST_SKIPS = 12;

export function showImported(result: Imported, paint: Paint): string {
  const { imported, skipped, skips, counts, format, dryRun, id } = result;
  const kinds = Object.entries(counts).map(([type, count]) =>
    plural(count, SINGULARS[type] ?? type, PLURALS[type]),
  );
  const expected = skips.filter(({ onPurpose }) => onPurpose);
  const others = skips.filter(({ onPurpose }) => !onPurpose);
  const isWhole = skips.length <= MOST_SKIPS && skips.every(({ count, places }) => count === places.length);
  return lines(
    `${dryRun ? "Would import" : "Imported"} ${imported} from ${format}${kinds.length > 0 ? `: ${kinds.join(", ")}` : ""}.`,
    expected.length > 0 && "Left out on purpose:",
    ...expected.slice(0, MOST_SKIPS).map((group) => showSkips(group, paint)),
    others.length > 0 &&
      `${dryRun ? "Would skip" : "Skipped"} ${others.reduce((sum, { count }) => sum + count, 0)}:`,
    ...others.slice(0, MOST_SKIPS).map((group) => showSkips(group, paint)),
    ...showWarnings(result, paint),
    !isWhole &&
      skipped > result.present &&
      paint("dim", "--report FILE lists every entry that was left out."),
    id !== undefined && paint("dim", `\`rookery import undo ${id}\` takes it all out again.`),
  );
}

function showSkips({ reason, count, places }: Skips, paint: Paint): string {
  const where = `${places.map(oneLine).join("; ")}${count > places.length ? "; …" : ""}`;
  return `- ${count} × ${oneLine(reason)} ${paint("dim", `(${where})`)}`;
}

export function showDiscovered({ items, ...rest }: { items: Discovery[] } & Warned, paint: Paint): string {
  const width = Math.max(...items.map(({ format }) => format.length));
  return lines(
    ...items.map(({ format, path, files, bytes, importedAt }) => {
      const size = bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KiB` : `${Math.round(bytes / 2 ** 20)} MiB`;
      const since = importedAt === undefined ? "" : `, imported ${shortTime(importedAt)}`;
      return `${format.padEnd(width)}  ${oneLine(path)}  ${paint("dim", `${plural(files, "file")}, ${size}${since}`)}`;
    }),
    ...showWarnings(rest, paint),
    items.length > 0
      ? "Nothing was imported. Preview one with `rookery import PATH --dry-run`."
      : "Nothing was found in the usual places. `rookery import PATH` takes a file, a folder or a zip from anywhere.",
  );
}

export function showImports({ items }: { items: PastImport[] }, paint: Paint): string {
  if (items.length === 0)
    return "Nothing has been imported. `rookery import --discover` shows what could be.";
  return lines(
    ...items.map(({ id, at, format, path, imported, actor, undoneAt }) => {
      const details = [
        shortTime(at),
        actorName(actor),
        undoneAt !== undefined && `undone ${shortTime(undoneAt)}`,
      ];
      return `${id}  ${imported} from ${format}  ${oneLine(path)}  ${paint("dim", details.filter(Boolean).join(", "))}`;
    }),
  );
}

export function showUndone(result: Undone, paint: Paint): string {
  const { id, path, undone, kept } = result;
  return lines(
    `Undid import ${id}, of ${oneLine(path)}: ${undone} taken out or put back${kept > 0 ? `, ${kept} left` : ""}.`,
    ...showWarnings(result, paint),
  );
}
