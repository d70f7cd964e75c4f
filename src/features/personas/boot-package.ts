import { RookeryError } from "../../core/errors.js";
import { PATTERN_KINDS, STATEMENT_KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import { clip, oneLine, quote } from "../../core/text.js";
import { findStates } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import { search } from "../../search/search.js";
import {
  type Memory,
  type MemorySummary,
  searchSpaceOf,
  selectMemories,
  summarise,
} from "../memory/index.js";
import { type Hit, recall } from "../recall/index.js";
import { type Catalog, type CatalogEntry, ensureAgent, summaryOfPersona } from "./catalog.js";
import { type Resource, resourcesFor, type WholePersona } from "./operations.js";
import { RESEARCHER } from "./rules/built-in.js";
import { personaOf } from "./rules/patterns.js";

export interface Pattern extends MemorySummary {
  readonly tier: "persona" | "global";
}

/** All that a model needs to be one persona. It holds only what the caller may read. */
export interface BootPackage {
  readonly agent: { readonly id: string };
  readonly persona: WholePersona;
  readonly patterns: Pattern[];
  readonly memory: Hit[];
  readonly resources: Resource[];
  readonly omitted: { readonly patterns: number; readonly memory: number };
}

export interface Portions {
  readonly own: number;
  readonly global: number;
  readonly memory: number;
}

const LONGEST_TEXT = 600;
const MOST_PATTERNS_READ = 2000;
const MOST_LISTED = 30;

export async function bootPackage(
  context: Context,
  catalog: Catalog,
  persona: CatalogEntry,
  task: string | undefined,
  portions: Portions,
): Promise<BootPackage> {
  // A caller that cannot write can still summon.
  const id = await ensureAgent(context, persona).catch(() => undefined);
  const query = task ?? (persona.triggers.join(", ") || `${persona.name} ${persona.description}`);
  const kind = STATEMENT_KINDS.filter((one) => !PATTERN_KINDS.includes(one));
  const asked = { query, kind, limit: portions.memory, reinforce: task !== undefined };
  const look = async (more: { agent?: string; limit?: number }): Promise<Hit[]> =>
    (await recall.run(context, { ...asked, ...more, reinforce: false })).hits.filter(
      ({ score }) => score > 0,
    );
  const written = id ? await look({ agent: `agent:${id}` }) : [];
  const noted = (await look({ limit: LIMITS.recall.most })).filter(
    (hit) => "persona" in hit && hit.persona === persona.id,
  );
  const all = await recall.run(context, asked);
  // Its own come first, in up to half of the room.
  const hits = [
    ...[...new Map([...written, ...noted].map((hit) => [hit.id, hit])).values()].slice(
      0,
      portions.memory / 2,
    ),
    ...all.hits,
  ];
  const memory = [...new Map(hits.map((hit) => [hit.id, hit])).values()];
  const { patterns, left } = await patternsFor(
    context,
    catalog,
    persona,
    `${query} ${persona.name}`,
    portions,
  );
  noteDelivery(context, [...patterns, ...memory.slice(0, portions.memory)]);
  return {
    agent: { id: id ?? persona.id },
    persona: { ...summaryOfPersona(persona), text: persona.text },
    patterns,
    memory: memory
      .slice(0, portions.memory)
      .map((hit) =>
        hit.text.length > LONGEST_TEXT
          ? { ...hit, text: clip(hit.text, LONGEST_TEXT), truncated: true }
          : hit,
      ),
    resources: resourcesFor(persona),
    omitted: { patterns: left, memory: all.omitted + Math.max(0, memory.length - portions.memory) },
  };
}

/** Each is noted alone: coming in one package does not make them related. */
function noteDelivery(
  { ports: { recallNotes }, now, onlyLooks }: Context,
  delivered: readonly (Pattern | Hit)[],
): void {
  const at = now.getTime();
  const ids = delivered.filter(({ type }) => type === "memory").map(({ id }) => id);
  if (onlyLooks) return;
  const counted = new Set(recallNotes.read(ids).flatMap((note) => (note.at === at ? note.ids : [])));
  for (const id of ids) if (!counted.has(id)) recallNotes.add({ at, ids: [id] });
}

/** In each tier, those that bear on the task, then the latest. Another persona's never come. */
function patternsFor(
  context: Context,
  { personas }: Catalog,
  { id }: CatalogEntry,
  query: string,
  portions: Portions,
): Promise<{ patterns: Pattern[]; left: number }> {
  return context.read(async (snapshot) => {
    const selection = await selectMemories(context, snapshot, { kind: [...PATTERN_KINDS] });
    const { matches } = await search(await searchSpaceOf(snapshot, selection), {
      query,
      limit: LIMITS.recall.most,
      now: context.now,
    });
    const latest = await findStates<Memory>(
      snapshot,
      { ...selection, types: ["memory"], statuses: ["current"] },
      MOST_PATTERNS_READ,
    );
    const ranked = [
      ...new Map(
        [...matches.map(({ memory }) => memory as Memory), ...latest].map((one) => [one.id, one]),
      ).values(),
    ];
    const ids = new Set(personas.map((persona) => persona.id));
    const patterns: Pattern[] = [];
    let left = 0;
    for (const [tier, owner, most] of [
      ["persona", id, portions.own],
      ["global", undefined, portions.global],
    ] as const) {
      const some = ranked.filter((memory) => personaOf(memory, ids) === owner);
      for (const memory of some.slice(0, most))
        patterns.push({
          ...(await summarise(snapshot, memory, clip(memory.content.text, LONGEST_TEXT))),
          tier,
        });
      left += Math.max(0, some.length - most);
    }
    return { patterns, left };
  });
}

export function nobodyFor(need: string, { personas, problems }: Catalog, also = ""): RookeryError {
  return new RookeryError(
    "not_found",
    [
      `No persona fits ${quote(need)}.${also} There are:`,
      listOf(personas),
      ...problems.slice(0, 3).map((problem) => `Not read: ${oneLine(problem)}`),
    ].join("\n"),
    `\nTo make one, summon ${RESEARCHER}, then run \`rookery persona new NAME\` with what it found. Over MCP that is the action new: the name as the text, with "emoji", "description", "triggers", "context", "mission", "instructions" and "guidelines".`,
    { details: { personas: personas.slice(0, MOST_LISTED).map(({ id }) => id) } },
  );
}

export function listOf(personas: readonly CatalogEntry[]): string {
  const lines = personas
    .slice(0, MOST_LISTED)
    .map(({ name, description }) => `- ${clip(oneLine(`${name}: ${description}`), 160)}`);
  return [...lines, ...(personas.length > MOST_LISTED ? ["- and more: `rookery persona list`"] : [])].join(
    "\n",
  );
}
