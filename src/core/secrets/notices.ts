import { at } from "../objects.js";

/** What an agent is told, in its result's `warnings`, when less was stored than it passed in. */
export const NOTICES = {
  secret:
    "A secret in that was masked: [masked] is stored in its place. Say where a secret is kept, not what it is.",
  private: "What stood in a private tag was left out: [private] is stored in its place.",
  unpaired:
    "A private tag was never closed, so the rest of the text was dropped (or never opened, so its start was). Pair the tags to keep more.",
} as const;

/** A result's text, with the notices among these results' warnings that it does not give yet. */
export function withNoticesOf(results: readonly unknown[], text: string): string {
  const warnings = results.flatMap((result) => at(result, "warnings") ?? []);
  const lacking = Object.values(NOTICES).filter(
    (notice) => warnings.includes(notice) && !text.includes(notice),
  );
  return [text, ...lacking].join("\n");
}
