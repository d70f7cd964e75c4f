import { actorName } from "../../core/actors.js";
import { oneLine, plural, printable } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";
import { waitingLine } from "../projects/index.js";
import type { PageRecord } from "./operations.js";
import type { ProjectStatus } from "./project-memory.js";
import type { PageWritten } from "./replace.js";
import type { ProjectTrust } from "./trust.js";
import type { PageVersion } from "./versions.js";

export function showProject(status: ProjectStatus & { created?: string[] }, paint: Paint): string {
  const { project, folder, on, tracked, pages, findings, created = [] } = status;
  const waiting = status.untrusted && paint("warn", waitingLine(status.untrusted));
  if (status.untrusted?.includes("pages")) return lines(waiting);
  const found = findings.map(({ page, detail }) => `- ${paint("warn", oneLine(page))} ${oneLine(detail)}`);
  if (!on && found.length > 0)
    return lines(`Project memory has no folder here for ${oneLine(project)}.`, ...found, waiting);
  if (!on)
    return lines(
      `Project memory is off for ${oneLine(project)}. \`rookery project on\` starts it in ${oneLine(folder)}`,
      waiting,
    );
  return lines(
    `Project memory is on for ${oneLine(project)}, in ${oneLine(folder)}`,
    paint("dim", tracked ? "Git sees the pages." : "Git does not see the pages."),
    created.length > 0 && `Created ${oneLine(created.join(", "))}.`,
    `Pages: ${oneLine(pages.map(({ name, version }) => `${name} v${version}`).join(", ")) || "none"}`,
    ...found,
    waiting ?? (findings.length === 0 && "Nothing needs attention."),
  );
}

export function showTrust({ project, trusted }: ProjectTrust): string {
  return trusted
    ? `Trusted this checkout of ${oneLine(project)}. Its pages and personas now reach your agents, also those that a later pull brings.`
    : `This checkout of ${oneLine(project)} is no longer trusted. Its pages and personas are not read, and what was logged from it is hidden.`;
}

/** The text is not indented, since it is read in order to be edited and written back. */
export function showPage(page: PageRecord, paint: Paint): string {
  const heading = `${oneLine(page.name)}, version ${page.version}, ${originOf(page)}. The rest is its stored text:`;
  return lines(paint("dim", heading), printable(page.text).trimEnd());
}

export function showPageWritten({ name, version }: PageWritten): string {
  return `${oneLine(name)} is at version ${version}.`;
}

export function showPageHistory(
  { items, cursor }: { items: PageVersion[]; cursor?: string },
  paint: Paint,
): string {
  return lines(
    ...items.map(
      (item) =>
        `v${item.version} ${item.status === "current" ? plural(item.bytes, "byte") : item.status} ${paint("dim", originOf(item))}`,
    ),
    cursor !== undefined && paint("dim", `Earlier versions: --cursor ${cursor}`),
  );
}

export function showPagePurged({ name, unreachable }: { name: string; unreachable: string[] }): string {
  return lines(
    `Purged the history of ${oneLine(name)}. Its text may still be in:`,
    ...unreachable.map((copy) => `- ${oneLine(copy)}`),
  );
}

function originOf({ author, modifiedAt }: PageVersion): string {
  return `${author ? `written by ${actorName(author)}` : "edited in the file"} at ${modifiedAt}`;
}
