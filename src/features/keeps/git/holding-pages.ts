import { isTeammate } from "../../../core/actors.js";
import type { LogEvent } from "../../../core/events.js";
import { defined } from "../../../core/objects.js";
import { linesOf, Texts } from "../../pages/index.js";
import { type HoldStatus, isByOwnAgent, type Sorted } from "./holding.js";

// A version of a page has the lines of those before it, whoever logged it. So a page is judged by its lines: no
// version leaves while it has one that an agent added and no human has passed on.

export interface PageStanding extends HoldStatus {
  /** Every version counts as an agent's, as in a conflict's copy of a page that is held. */
  readonly isAgents: boolean;
  /** Whether a line stands for a record that does not leave, as in an edited entry of DECISIONS.md. */
  readonly tellsOfHeld: (line: string) => Promise<boolean>;
}

interface Saved {
  readonly patch?: { readonly base: string };
  readonly merges?: readonly string[];
  readonly fresh?: boolean;
}

/** Of the versions that the keep has, this many of the latest tell which lines the team knows. */
const MOST_COMPARED = 20;

export async function sortOutPage(history: readonly LogEvent[], standing: PageStanding): Promise<Sorted> {
  const { isThere, passed, keptBack, isAgents, tellsOfHeld } = standing;
  const unsent = history.filter((event) => !isThere(event));
  if (unsent.length === 0) return { leaving: [], held: [], words: [] };
  const texts = new Texts(history);
  const linesIn = ({ id }: LogEvent): string[] =>
    linesOf(texts.of(id) ?? "").flatMap((line) => line.trim() || []);
  const known = new Set(history.filter(isThere).slice(-MOST_COMPARED).flatMap(linesIn));
  if (!keptBack)
    for (const line of history.filter(({ id }) => passed.has(id)).flatMap(linesIn)) known.add(line);

  const agents = new Set<string>();
  const sent = new Set(history.filter(isThere).map(({ id }) => id));
  const leaving: LogEvent[] = [];
  let [skipped, words] = [[] as LogEvent[], [] as string[]];
  for (const event of history) {
    // Once a later version of one's own has left, those before it wait for nothing.
    if (isThere(event)) {
      if (!isTeammate(event.actor.id)) skipped = [];
      continue;
    }
    const payload = (event.payload ?? {}) as Saved;
    const added = linesIn(event).filter((line) => !known.has(line));
    const byAgent = (isAgents || isByOwnAgent(event)) && !payload.fresh;
    for (const line of added) if (byAgent || (await tellsOfHeld(line))) agents.add(line);
    if (added.some((line) => agents.has(line))) {
      skipped.push(event);
      words = added;
      continue;
    }
    for (const line of added) known.add(line);
    leaving.push(
      event.type === "page.saved" && event.payload ? standalone(event, skipped, sent, texts) : event,
    );
    sent.add(event.id);
    skipped = [];
  }
  return skipped.length === 0 || keptBack
    ? { leaving, held: [], words: [] }
    : { leaving, held: skipped.slice(-1), words };
}

/** It takes over what the skipped versions merged, and has its whole text if it builds on one that stays here. */
function standalone(
  event: LogEvent,
  skipped: readonly LogEvent[],
  sent: ReadonlySet<string>,
  texts: Texts,
): LogEvent {
  const { patch, merges } = event.payload as Saved;
  const merged = [...skipped, event].flatMap(({ payload }) => (payload as Saved).merges ?? []);
  const whole = patch && !sent.has(patch.base) ? { patch: undefined, text: texts.of(event.id) } : {};
  const payload = {
    ...(event.payload as Saved),
    ...whole,
    merges: merged.length > 0 ? [...new Set(merged)] : merges,
  };
  return { ...event, payload: defined(payload) };
}
