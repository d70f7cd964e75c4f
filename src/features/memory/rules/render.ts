import { bylineOf } from "../../../core/edits.js";
import { shortId } from "../../../core/ids.js";
import type { Kind } from "../../../core/kinds.js";
import { block, plain } from "../../../core/markdown.js";
import { labelOf } from "./label.js";
import type { Memory } from "./memory.js";

const HEADINGS: Partial<Record<Kind, string>> = {
  decision: "Decisions",
  fact: "Facts",
  lesson: "Lessons",
  pattern: "Patterns",
  "anti-pattern": "Anti-patterns",
  note: "Notes",
};
const DETAILS = [
  "rationale",
  "goal",
  "outcome",
  "constraints",
  "source",
  "verify",
  "unknowns",
  "tags",
  "people",
] as const;

/** One project's memories under a heading of the second level, by kind. Every text is whole. */
export function renderMemories(title: string, memories: readonly Memory[]): string[] {
  const kinds = Object.entries(HEADINGS).flatMap(([kind, heading]) => {
    const entries = memories.filter(({ content }) => content.kind === kind).map(entryOf);
    return entries.length > 0 ? [`### ${heading}`, entries.join("\n")] : [];
  });
  return kinds.length > 0 ? [`## ${plain(title)}`, ...kinds] : [];
}

function entryOf(memory: Memory): string {
  const { id, content, placement } = memory;
  const { text, title, key, files } = content;
  const isShort = !/[\r\n]/.test(text.trim());
  const subject = [title ?? key, isShort ? text : undefined].filter(Boolean).join(": ");
  const label = [labelOf({ ...content, ...bylineOf(memory, "text") }), placement.visibility];
  const details = [
    ...DETAILS.map((name) => [name, content[name]] as const),
    ["files", files?.map(({ path }) => path)] as const,
  ]
    .filter(([, value]) => value?.length)
    .map(
      ([name, value]) => `  - ${name}: ${plain([value].flat().join(name === "constraints" ? "; " : ", "))}`,
    );
  const head = `- \`${plain(shortId(id))}\` ${plain(subject)} _(${plain(label.join(", "))})_`;
  return [head, ...(isShort ? [] : ["", block(text).replace(/^(?=.)/gm, "  "), ""]), ...details].join("\n");
}
