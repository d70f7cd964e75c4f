import type { Question, Values } from "../parts/ask.js";
import { Differences } from "../parts/difference.js";
import { call } from "../state/api.js";
import { type Whole, wordingOf } from "./wording.js";

/** A form's values as an operation takes them. Commas are the operation's to split. */
export function inputOf({ constraints, ...values }: Values): Record<string, unknown> {
  return { ...values, constraints: constraints && constraints.split("\n") };
}

/** A field that was emptied is to be removed. */
export function revisionOf(changed: Values): Record<string, unknown> {
  const clear = Object.keys(changed).filter((name) => changed[name]!.trim() === "");
  const set = Object.entries(changed).filter(([name]) => !clear.includes(name));
  return { ...inputOf(Object.fromEntries(set)), clear };
}

/** The part of a question that edits `record`. `save` gets the version that the person has last been shown. */
export function editing<Edited extends Whole>(
  record: Edited,
  save: (revision: ReturnType<typeof revisionOf>, seen: Edited) => ReturnType<Question["run"]>,
): Pick<Question, "verb" | "run" | "catchUp"> {
  let seen = record;
  return {
    verb: "Save",
    run: async (_, changed) =>
      Object.keys(changed).length === 0
        ? { said: "Nothing was changed." }
        : save({ ...revisionOf(changed), id: seen.id, expectVersion: seen.version }, seen),
    async catchUp() {
      seen = (await call("get", { id: record.id })) as Edited;
      return <Differences before={wordingOf(record)} after={wordingOf(seen)} />;
    },
  };
}
