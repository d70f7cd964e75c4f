import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface SetMemory {
  readonly id: string;
  readonly text: string;
  readonly at?: string;
  readonly thread?: string;
  readonly people?: string[];
}

export interface SetQuery {
  readonly query: string;
  readonly relevant: string[];
  readonly at?: string;
  /** Older memories that the relevant one contradicts. */
  readonly stale?: string[];
}

export interface SetCorpus {
  readonly memories: SetMemory[];
  readonly queries: SetQuery[];
}

export function setNames(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder).flatMap((file) => /^(.+)\.jsonl$/.exec(file)?.[1] ?? []);
}

export function readSet(folder: string, name: string): SetCorpus[] {
  const lines = readFileSync(join(folder, `${name}.jsonl`), "utf8").split("\n");
  return lines.filter((line) => line.trim() !== "").map((line) => JSON.parse(line) as SetCorpus);
}
