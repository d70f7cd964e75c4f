import { isLoopback } from "../../../core/names.js";
import type { Context } from "../../../engine/operation.js";
import type { Corpus } from "../../../search/search-index.js";
import type { Snapshot } from "../../../store/port.js";
import { RECALLED_TYPES } from "../recallable.js";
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

/** Whether private and direct records are kept from the model, because it runs on another machine. */
export function withholds(choice: ModelChoice | undefined): boolean {
  return (
    choice?.endpoint !== undefined && !choice.sendPrivate && !isLoopback(new URL(choice.endpoint).hostname)
  );
}

/** An actor embeds and counts only what it may read. What is no longer true is there too, for `asOf`. */
export function readable(
  { principal }: Context,
  snapshot: Snapshot,
  exceptConfidential = false,
): Promise<Corpus> {
  return snapshot.corpus({ reader: principal, types: RECALLED_TYPES, ended: true, exceptConfidential });
}

/** The setting is read each time, so a catch-up that is under way follows a change of it. */
export async function embeddable(context: Context, snapshot: Snapshot): Promise<Corpus> {
  return readable(context, snapshot, withholds(await semanticSetting(snapshot)));
}
