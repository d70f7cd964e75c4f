import { operationIn } from "./engine/feature.js";
import type { Input } from "./engine/fields.js";
import type { Operation } from "./engine/operation.js";
import { AGENTS } from "./features/agents/feature.js";
import { BRIEF } from "./features/brief/feature.js";
import { EXPORT } from "./features/export/feature.js";
import { HOME } from "./features/home/feature.js";
import { importFeature } from "./features/import/feature.js";
import { KEEPS } from "./features/keeps/feature.js";
import { MEMORY } from "./features/memory/feature.js";
import { PAGES } from "./features/pages/feature.js";
import { PERSONAS } from "./features/personas/feature.js";
import { PROJECTS } from "./features/projects/feature.js";
import { RECALL } from "./features/recall/feature.js";
import { RECORDS } from "./features/records/feature.js";
import { ROSTER } from "./features/roster/feature.js";
import { TEAM } from "./features/team/feature.js";
import { UPKEEP } from "./features/upkeep/feature.js";
import { VIEWS } from "./features/views/feature.js";
import { WORK } from "./features/work/feature.js";
import { HARNESSES_BY_RANK } from "./harnesses/list.js";

/** Every feature, lowest first: each may import only those before it. */
export const FEATURES = [
  AGENTS,
  PROJECTS,
  MEMORY,
  PAGES,
  WORK,
  RECORDS,
  ROSTER,
  RECALL,
  PERSONAS,
  VIEWS,
  UPKEEP,
  KEEPS,
  BRIEF,
  importFeature(HARNESSES_BY_RANK.flatMap(({ transcripts }) => transcripts ?? [])),
  EXPORT,
  HOME,
  TEAM,
] as const;

/** Turns `A | B` into `A & B`. */
export type AllOf<Union> = (Union extends unknown ? (each: Union) => void : never) extends (
  all: infer All,
) => void
  ? All
  : never;

export type AllOperations = AllOf<(typeof FEATURES)[number]["operations"]>;
export type OperationName = keyof AllOperations;

type Definition<Name extends OperationName> = Awaited<ReturnType<AllOperations[Name]>>;
export type InputOf<Name extends OperationName> = Input<Definition<Name>["fields"]>;
export type ResultOf<Name extends OperationName> = Awaited<ReturnType<Definition<Name>["run"]>>;

/** An operation's input without the fields that its library method takes by position. */
export type Rest<Name extends OperationName, Taken extends string = "id"> = Omit<InputOf<Name>, Taken>;

export function operationNames(): OperationName[] {
  return FEATURES.flatMap(({ operations }) => Object.keys(operations) as OperationName[]);
}

export function loadOperation(name: OperationName): Promise<Operation> {
  return operationIn(FEATURES, name);
}

/** Runs operations as one actor. The library, the CLI and the MCP server each hold one. */
export interface Service {
  /** Input from outside the program goes through `runUnchecked`. */
  run<Name extends OperationName>(
    name: Name,
    ...input: object extends InputOf<Name> ? [input?: InputOf<Name>] : [input: InputOf<Name>]
  ): Promise<ResultOf<Name>>;
  /** Creates the acting agent if it is new. */
  register(): Promise<void>;
  close(): Promise<void>;
}
