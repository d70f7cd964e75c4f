import type { RecordType } from "../core/records.js";
import type { CommandGroup } from "./command.js";
import type { ExtensionPoints } from "./extension-points.js";
import type { Findable } from "./find.js";
import type { Operation } from "./operation.js";
import type { FeatureTools } from "./tool.js";

/** Operations by name. Each loads on first use, so that a command pays only for its own code. */
export type Operations = Readonly<Record<string, () => Promise<Operation>>>;

/** What a folder of `features/` adds to Rookery. Every process evaluates it, so it only says where things load from. */
export interface Feature<Own extends Operations = Operations, Library = unknown> extends ExtensionPoints {
  readonly operations: Own;
  readonly commands?: () => Promise<CommandGroup>;
  readonly tools?: () => Promise<FeatureTools>;
  /** A module that exports `methods`. Their types come from the operations', so naming them here would be circular. */
  readonly library?: () => Promise<Library>;
  /** The rules of the records that it keeps in the log. */
  readonly recordTypes?: () => Promise<readonly RecordType[]>;
  /** Those of its types that a typed id can name. */
  readonly findable?: Readonly<Record<string, Findable>>;
}

export function feature<Own extends Operations, Library>(
  declaration: Feature<Own, Library>,
): Feature<Own, Library> {
  return declaration;
}

const loaded = new WeakMap<object, Operation>();

export async function operationIn(features: readonly Feature[], name: string): Promise<Operation> {
  const load = features.find(({ operations }) => Object.hasOwn(operations, name))?.operations[name];
  if (!load) throw new Error(`No feature has the operation ${name}.`);
  if (!loaded.has(load)) loaded.set(load, await load());
  return loaded.get(load)!;
}

const typesLoaded = new WeakMap<readonly Feature[], Promise<void>>();

/** Must come before any event is read or written. Not at the start, since the most frequent hooks do neither. */
export function loadRecordTypes(features: readonly Feature[]): Promise<void> {
  const load = async (): Promise<void> => {
    const { addRecordTypes } = await import("./record-types.js");
    for (const { recordTypes } of features) addRecordTypes((await recordTypes?.()) ?? []);
  };
  if (!typesLoaded.has(features)) typesLoaded.set(features, load());
  return typesLoaded.get(features)!;
}
