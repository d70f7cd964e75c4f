import type { Corpus } from "../../recall/search-index.js";
import type { Snapshot } from "../../store/port.js";
import type { Context } from "../operation.js";
import { RECALLED_TYPES } from "../scope.js";
import type { ModelChoice } from "./port.js";

export const SEMANTIC = "semantic";

export interface SemanticSetting extends ModelChoice {
  readonly on: boolean;
}

export async function semanticSetting(snapshot: Snapshot): Promise<SemanticSetting | undefined> {
  return (await snapshot.setting(SEMANTIC)) as SemanticSetting | undefined;
}

export function isSameModel(a: ModelChoice | undefined, b: ModelChoice): boolean {
  return a?.model === b.model && a.endpoint === b.endpoint;
}

/** An actor embeds and counts only what it may read. What is no longer true is there too, for `asOf`. */
export function embeddable({ principal }: Context, snapshot: Snapshot): Promise<Corpus> {
  return snapshot.corpus({ reader: principal, types: RECALLED_TYPES, ended: true });
}
