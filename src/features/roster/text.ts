import { actorName } from "../../core/actors.js";
import { oneLine, plural } from "../../core/text.js";
import { dayOf, shortTime } from "../../core/time.js";
import type { Paint } from "../../engine/paint.js";
import { lines, moreAt } from "../../engine/text.js";
import { showWork } from "../work/index.js";
import type { AgentDetails, AgentSummary, KudosTally } from "./list.js";

export function showTally({ items, cursor }: { items: KudosTally[]; cursor?: string }, paint: Paint): string {
  const rows = items.map(
    ({ agent, received, acknowledged, given }) =>
      `${paint("id", oneLine(actorName({ kind: "agent", id: agent })))}  ${received} received (${acknowledged} acknowledged), ${given} given`,
  );
  return lines(...rows, moreAt(cursor, paint)) || "No agents yet.";
}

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
