import { LIMITS } from "../../../../core/limits.js";
import { normalized } from "../../../../core/text.js";
import type { Entry, Importer, Key } from "../entry.js";
import { jsonLines, jsonOf, type SourceLine, startOf } from "../files.js";
import type { Source, SourceFile } from "../source.js";
import {
  ignored,
  labelOf,
  labelsOf,
  listOf,
  type Row,
  requireFile,
  rowOf,
  unreadable,
  wordsOf,
} from "../values.js";
import { firstRows } from "./first-rows.js";
import { fitted } from "./fit.js";

/** By that server's convention, the human. */
const USER = "default_user";
/** Of one memory's links, so that its owner can add some. */
const MOST_LINKS = LIMITS.links / 2;

interface Entity {
  readonly keys: Key[];
  isPerson: boolean;
  links: number;
}

/** The MCP reference memory server: its file, or a saved answer of `read_graph`. */
export const serverMemory: Importer = {
  name: "server-memory",
  openToAgents: true,
  places: [
    "$MEMORY_FILE_PATH",
    "~/.npm/_npx/*/node_modules/@modelcontextprotocol/server-memory/dist/memory.json*",
  ],
  async recognises(source) {
    const file = fileIn(source);
    const mark = /"(?:entity|relation)Type"\s*:/;
    const start = file ? await startOf(file) : "";
    if (isGraph(start)) return mark.test(start);
    return !/^\s*\[/.test(start) && (await firstRows(file, mark)).some((row) => typeOf(row) !== undefined);
  },
  read: (source) => fitted(read(requireFile(fileIn(source), source, "memory.jsonl"))),
};

function fileIn(source: Source): SourceFile | undefined {
  return source.only ?? source.file("memory.jsonl") ?? source.file("memory.json");
}

function isGraph(start: string): boolean {
  return /^\s*\{\s*"(?:entities|relations)"\s*:\s*\[/.test(start);
}

function typeOf({ type }: Row): string | undefined {
  return ["entity", "relation"].find((known) => known === labelOf(type)?.toLowerCase());
}

async function* graphLines(file: SourceFile): AsyncGenerator<SourceLine> {
  const { entities, relations } = rowOf(await jsonOf(file));
  for (const [type, list] of Object.entries({ entity: entities, relation: relations }))
    for (const [index, value] of listOf(list).entries())
      yield {
        place: `${file.name}, ${type} ${index + 1}`,
        number: index + 1,
        value: { ...rowOf(value), type },
      };
}

async function* read(file: SourceFile): AsyncGenerator<Entry> {
  const entities = new Map<string, Entity>();
  const relations: { place: string; row: Row }[] = [];
  // The file has no times, and all of it was known by then.
  const at = file.modifiedAt;
  const lines = isGraph(await startOf(file)) ? graphLines(file) : jsonLines(file);
  for await (const { place, value, problem } of lines) {
    const row = rowOf(value);
    if (problem !== undefined) yield unreadable(place, problem);
    else if (typeOf(row) === "relation") relations.push({ place, row });
    else if (typeOf(row) === "entity" && nameOf(row.name)) yield* observations(place, row, at, entities);
    else yield unreadable(place, "It is neither a relation nor an entity with a name.");
  }
  for (const { place, row } of relations) yield* relation(place, row, at, entities);
}

function nameOf(value: unknown): string | undefined {
  const label = labelOf(value);
  return label && normalized(label);
}

function subject(name: string): string {
  return name === USER ? `${USER} (the user)` : name;
}

function* observations(place: string, row: Row, at: string, entities: Map<string, Entity>): Generator<Entry> {
  const [name, type] = [nameOf(row.name)!, labelOf(row.entityType)];
  const entity = entities.get(name) ?? { keys: [], isPerson: false, links: 0 };
  entities.set(name, entity);
  entity.isPerson ||= type?.toLowerCase() === "person";
  const fields = { tags: labelsOf(type?.toLowerCase()), people: entity.isPerson ? [name] : [] };
  const said = [row.observations ?? []].flat();
  const seen = new Set<string>();
  // An entity with nothing observed still says what it is.
  for (const [index, observation] of (said.length > 0 ? said : [type]).entries()) {
    const [where, text] = [`${place}, observation ${index + 1}`, wordsOf(observation)];
    if (text === undefined) yield ignored(where, "The observation is empty.");
    else if (seen.has(text)) yield ignored(where, "The entity has this observation twice.");
    else {
      seen.add(text);
      const key = [name, normalized(text.trim())];
      entity.keys.push(key);
      yield {
        type: "memory",
        place: where,
        key,
        at,
        fields: { text: `${subject(name)}: ${text}`, ...fields },
      };
    }
  }
}

/** A sentence, linked to a memory of each end, so that recall can walk the graph. */
function* relation(place: string, row: Row, at: string, entities: Map<string, Entity>): Generator<Entry> {
  const [from, type, to] = [nameOf(row.from), nameOf(row.relationType), nameOf(row.to)];
  if (!from || !type || !to) {
    yield unreadable(place, 'It lacks "from", "to" or "relationType".');
    return;
  }
  const [key, ends] = [[from, type, to], [...new Set([from, to])]];
  const text = `${subject(from)} ${type.replaceAll("_", " ")} ${subject(to)}`;
  const people = ends.filter((name) => entities.get(name)?.isPerson);
  yield { type: "memory", place, key, at, fields: { text, tags: [type], people } };
  for (const name of ends) {
    const entity = entities.get(name);
    const end = entity?.keys[Math.floor(entity.links++ / MOST_LINKS)];
    if (end !== undefined) yield { type: "link", place, keys: [key, end], at };
  }
}
