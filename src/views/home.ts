import type { ProfileEntry } from "../agents/profile.js";
import { actorName } from "../core/actors.js";
import { oneLine, plural } from "../core/text.js";
import { dayOf } from "../core/time.js";
import type { AgentSummary } from "../operations/agents.js";
import type { Diagnosis } from "../operations/doctor.js";
import type { Restored } from "../operations/restore.js";
import { lines } from "./memories.js";
import type { Paint } from "./paint.js";

export function showAgent({ id, name, description, createdAt }: AgentSummary, paint: Paint): string {
  const about = [name, description].filter(Boolean).join(": ");
  return [paint("id", oneLine(id)), oneLine(about), paint("dim", `since ${dayOf(createdAt)}`)]
    .filter(Boolean)
    .join("  ");
}

export function showAgents(
  { items, cursor }: { items: AgentSummary[]; cursor?: string },
  paint: Paint,
): string {
  if (items.length === 0) return "No agents yet. Add one with `rookery agent create ID`.";
  return lines(
    ...items.map((agent) => showAgent(agent, paint)),
    cursor !== undefined && paint("dim", `More: --cursor ${cursor}`),
  );
}

export function showProfile({ items }: { items: ProfileEntry[] }, paint: Paint): string {
  const entries = items.map(({ key, value, author, at }) => {
    return `${paint("bold", oneLine(key))} ${paint("dim", `(by ${actorName(author)}, ${dayOf(at)})`)}: ${oneLine(value)}`;
  });
  return lines(...entries) || "The profile is empty.";
}

export function showDiagnosis({ checks }: Diagnosis, paint: Paint): string {
  return lines(
    ...checks.map(({ name, ok, warning, detail }) => {
      const passed = warning ? paint("warn", "warn") : paint("good", "ok  ");
      return `${ok ? passed : paint("bad", "FAIL")} ${name}: ${oneLine(detail)}`;
    }),
  );
}

export function showRestored({ restored, present, damaged, reasons }: Restored, paint: Paint): string {
  return lines(
    restored + present + damaged === 0
      ? paint("warn", "The file holds no events.")
      : `Restored ${plural(restored, "event")}; ${present} already here.`,
    damaged > 0 && paint("warn", `Skipped ${plural(damaged, "damaged event")}:`),
    ...reasons.map((reason) => `- ${oneLine(reason)}`),
  );
}
