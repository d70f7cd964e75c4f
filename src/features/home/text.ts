import { actorName } from "../../core/actors.js";
import { oneLine, plural } from "../../core/text.js";
import { dayOf, shortTime } from "../../core/time.js";
import type { Paint } from "../../engine/paint.js";
import { lines, moreAt } from "../../engine/text.js";
import type { ProfileEntry } from "../agents/profile/rules.js";
import type { Warned } from "../memory/present.js";
import { showWarnings } from "../memory/text.js";
import type { AgentDetails, AgentSummary } from "../roster/list.js";
import { showWork } from "../work/text.js";
import type { Diagnosis } from "./doctor.js";
import type { Restored } from "./restore.js";

function showAgent(agent: AgentSummary, paint: Paint): string {
  const { id, name, description, aliases, status, createdAt, lastActive, holds } = agent;
  const about = [name, description].filter(Boolean).join(": ");
  const facts = [
    aliases && `also ${aliases.join(", ")}`,
    status === "archived" && status,
    `since ${dayOf(createdAt)}`,
    lastActive && `last wrote ${shortTime(lastActive)}`,
  ];
  const held = [
    plural(holds.memories, "current memory", "current memories"),
    holds.assigned > 0 && `${plural(holds.assigned, "todo")} to accept`,
    holds.open > 0 && plural(holds.open, "open todo"),
    holds.claims > 0 && plural(holds.claims, "claim"),
    holds.reservations > 0 && plural(holds.reservations, "reservation"),
    holds.unread > 0 && plural(holds.unread, "unread memo"),
    holds.kudos > 0 && `${holds.kudos} kudos`,
  ];
  const head = [
    paint("id", oneLine(actorName({ kind: "agent", id }))),
    oneLine(about),
    paint("dim", oneLine(facts.filter(Boolean).join(", "))),
  ];
  return lines(head.filter(Boolean).join("  "), `    ${held.filter(Boolean).join(", ")}`);
}

export function showAgentDetails(agent: AgentDetails, paint: Paint): string {
  const { id, holds, todos, reservations } = agent;
  const shown = [...todos, ...reservations];
  const more = holds.assigned + holds.open + holds.reservations - shown.length;
  return lines(
    showAgent(agent, paint),
    ...shown.map((work) => showWork(work, paint)),
    more > 0 && paint("dim", `${more} more: \`rookery list --to agent:${oneLine(id)} --all-projects\``),
  );
}

export function showAgents(
  { items, cursor }: { items: AgentSummary[]; cursor?: string },
  paint: Paint,
): string {
  if (items.length === 0) return "No agents yet. Add one with `rookery agent create ID`.";
  return lines(...items.map((agent) => showAgent(agent, paint)), moreAt(cursor, paint));
}

export function showProfile({ items }: { items: ProfileEntry[] }, paint: Paint): string {
  const entries = items.map(({ key, value, author, at }) => {
    return `${paint("bold", oneLine(key))} ${paint("dim", `(by ${actorName(author)}, ${dayOf(at)})`)}: ${oneLine(value)}`;
  });
  return lines(...entries) || "The profile is empty.";
}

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
