import { oneLine, plural } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";
import { showWarnings, type Warned } from "../../engine/warnings.js";
import type { Diagnosis } from "./doctor.js";
import type { Restored } from "./restore.js";

export function showDiagnosis({ checks, fixed }: Diagnosis & { fixed?: string[] }, paint: Paint): string {
  return lines(
    ...(fixed?.length === 0 ? ["Nothing was repaired."] : (fixed ?? [])),
    ...checks.map(({ name, ok, warning, detail }) => {
      const passed = warning ? paint("warn", "warn") : paint("good", "ok  ");
      return `${ok ? passed : paint("bad", "FAIL")} ${name}: ${oneLine(detail)}`;
    }),
  );
}

export function showBackup({ path, ...rest }: { path: string } & Warned, paint: Paint): string {
  return lines(`Backed up to ${path}`, ...showWarnings(rest, paint));
}

export function showRestored(
  { restored, present, files, damaged, reasons, ...rest }: Restored,
  paint: Paint,
): string {
  return lines(
    restored + present + files + damaged === 0
      ? paint("warn", "The file holds no events.")
      : `Restored ${plural(restored, "event")}; ${present} already here.`,
    files > 0 && `Restored ${plural(files, "file")} of yours, such as personas and notes.`,
    damaged > 0 && paint("warn", `Skipped ${plural(damaged, "damaged event")}:`),
    ...reasons.map((reason) => `- ${oneLine(reason)}`),
    ...showWarnings(rest, paint),
  );
}
