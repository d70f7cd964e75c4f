import type { Finding, FindingKind } from "../../../src/features/upkeep/finding.js";
import { resurface } from "../../record/work-actions.js";
import { type Done, saying } from "../../state/act.js";
import { call, submit } from "../../state/api.js";

export const KINDS: Record<
  FindingKind,
  { readonly title: string; readonly remedy: string; readonly keep?: string }
> = {
  proposal: { title: "Proposal", remedy: "Accept", keep: "Keep the pin as it is" },
  conflict: { title: "Conflict", remedy: "Keep the latest", keep: "All are true" },
  "changed-file": { title: "Changed file", remedy: "Still true" },
  unverified: { title: "Unverified", remedy: "I checked it" },
  duplicate: { title: "Duplicate", remedy: "Merge into the first" },
  unused: { title: "Unused", remedy: "Forget it", keep: "Keep it" },
  "overdue-todo": { title: "Overdue todo", remedy: "Archive it" },
  "duplicate-todo": { title: "Duplicate todo", remedy: "Keep the first" },
  "stale-todo": { title: "Stale todo", remedy: "Archive it" },
  "finished-todo": { title: "Finished todos", remedy: "Archive" },
};

async function each(ids: readonly string[], name: "unforget" | "reconfirm", said: string): Promise<Done> {
  for (const id of ids) await call(name, { id });
  return { said };
}

export function applyRemedy({ operation, input }: Finding["remedy"]): Promise<Done> {
  const { ids = [] } = input;
  const write = submit(operation, input);
  if (operation === "forget")
    return saying("Forgotten.", write, () => each(ids, "unforget", "Brought back."));
  if (operation === "proposal.accept") return saying("Accepted.", write);
  if (operation === "compact") return saying("Put away.", write, () => resurface(ids));
  return saying(
    operation === "merge" ? "One stays. The rest are in its history." : "Marked as checked.",
    write,
  );
}

/** The proposed remedy, with another of the memories as the one that stays. */
export function keepOnly({ records, remedy: { operation, input } }: Finding, kept: string): Promise<Done> {
  const others = records.map(({ id }) => id).filter((id) => id !== kept);
  return applyRemedy({
    operation,
    input: { ...input, ids: operation === "merge" ? [kept, ...others] : others },
  });
}

export function keepAll({ kind, records, remedy }: Finding): Promise<Done> {
  if (kind === "proposal") return saying("Rejected. The pin stays.", submit("proposal.reject", remedy.input));
  return each(
    records.map(({ id }) => id),
    "reconfirm",
    "Kept as true.",
  );
}
