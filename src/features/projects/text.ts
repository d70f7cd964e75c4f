import { oneLine } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";
import type { ProjectSummary } from "./list.js";
import { isPlain } from "./project.js";
import type { HookStatus } from "./settings/operations.js";

export function showProjects({ items }: { items: ProjectSummary[] }, paint: Paint): string {
  const entries = items.map(({ id, name, marks }) => {
    const where = marks.remotes[0] ?? (isPlain(marks) ? "a folder without git" : "a repository");
    return `${oneLine(name)}  ${paint("dim", `${oneLine(where)}  ${id}`)}`;
  });
  return entries.length > 0 ? lines(...entries) : "Nothing is saved in any project yet.";
}

export function showHookStatus({ moments }: HookStatus, paint: Paint): string {
  return lines(
    ...Object.entries(moments).map(
      ([name, { on, setForProject }]) =>
        `${name.padEnd(8)} ${on ? paint("good", "on") : paint("warn", "off")}${setForProject ? " in this project" : ""}`,
    ),
  );
}
