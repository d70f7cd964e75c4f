import { shortId } from "../../core/ids.js";
import { LIMITS } from "../../core/limits.js";
import { clip } from "../../core/text.js";

export const FINDING_KINDS = [
  "proposal",
  "conflict",
  "changed-file",
  "unverified",
  "duplicate",
  "unused",
  "overdue-todo",
  "duplicate-todo",
  "stale-todo",
  "finished-todo",
] as const;
export type FindingKind = (typeof FINDING_KINDS)[number];

/** What settles a finding, as an operation and its input. */
export interface Remedy {
  readonly operation: "merge" | "forget" | "reconfirm" | "compact" | "proposal.accept";
  readonly input: {
    readonly id?: string;
    readonly ids?: readonly string[];
    readonly proposal?: string;
    readonly reason?: string;
    readonly drop?: true;
    readonly outdated?: true;
  };
}

export interface Finding {
  readonly kind: FindingKind;
  readonly reason: string;
  readonly records: readonly { readonly id: string; readonly text: string }[];
  /** For a proposal: what it would set, by field, in the words of whoever made it. */
  readonly proposed?: Readonly<Record<string, string>>;
  /** The remedy for a shell. It holds ids and Rookery's own words, and no stored text. */
  readonly command: string;
  readonly remedy: Remedy;
}

export function finding(
  kind: FindingKind,
  reason: string,
  records: Finding["records"],
  remedy: Remedy,
): Finding {
  const { id, ids = [id!], reason: why, drop, outdated, proposal } = remedy.input;
  const plain = [...ids, ...(proposal ? [proposal] : [])].map((one) => shortId(one).replace(/\W/g, "?"));
  const words = [
    "rookery",
    remedy.operation.replace(".", " "),
    ...plain,
    drop && "--drop",
    outdated && "--outdated",
    why && `--reason ${why}`,
  ];
  const shown = records.map((record) => ({ id: record.id, text: clip(record.text, LIMITS.summaryLength) }));
  return { kind, reason, records: shown, command: words.filter(Boolean).join(" "), remedy };
}
