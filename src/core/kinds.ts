// The kinds of memory. Ranking goes by them too.

export const KINDS = [
  "fact",
  "decision",
  "preference",
  "note",
  "lesson",
  "pattern",
  "anti-pattern",
  "turn",
  "handoff",
] as const;

export type Kind = (typeof KINDS)[number];

/** The kinds that claim something. Lines of conversation and hand-offs only report what was said. */
export const STATEMENT_KINDS: readonly Kind[] = KINDS.filter((kind) => kind !== "turn" && kind !== "handoff");

export function isStatement(kind: string | undefined): boolean {
  return STATEMENT_KINDS.includes((kind ?? "fact") as Kind);
}

export const PATTERN_KINDS: readonly Kind[] = ["pattern", "anti-pattern"];
