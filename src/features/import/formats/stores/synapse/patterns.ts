import { withoutComments } from "../../../../pages/index.js";
import { boundsOf, withoutCode } from "../../../../personas/index.js";

export interface SynapsePattern {
  readonly line: number;
  readonly kind: "pattern" | "anti-pattern";
  readonly title?: string;
  readonly triggers: readonly string[];
  readonly text: string;
}

const END = /^(?:-{3,}\s*$|\*\*(?:Version|REMEMBER)\b)/;
const BULLET = /^[-*+](?:\s+|$)/;
const LABEL = /^\*\*([^*]{1,60}?)(?::\*\*|\*\*:)/;

/** The patterns under a heading, and the file without them. Whatever is no pattern stays in the file. */
export function takePatterns(source: string, heading: string): { patterns: SynapsePattern[]; rest: string } {
  const lines = source.split("\n");
  const bare = withoutComments(source).split("\n");
  const shape = withoutCode(bare);
  const [start, end] = boundsOf(bare, heading) ?? [0, 0];
  const blocks: { line: number; kind: SynapsePattern["kind"]; title?: string; body: string[] }[] = [];
  const taken = new Set<number>();
  let kind: SynapsePattern["kind"] = "pattern";
  let open: (typeof blocks)[number] | undefined;
  let [previous, afterGap] = ["", false];
  for (let at = start + 1; at < end; at++) {
    const line = shape[at]!;
    if (END.test(line) && !(line.startsWith("-") && goesOn(shape, at, end))) break;
    // A list belongs to a block if it follows its heading or a label, or has no gap before it.
    const isLoose = open?.title === undefined || (afterGap && !/^#|:\**\s*$/.test(previous));
    if (/^###\s/.test(line) || END.test(line)) {
      if (line.startsWith("#")) kind = /^###\W+anti/i.test(line) ? "anti-pattern" : "pattern";
      open = undefined;
    } else if (/^####\s/.test(line))
      blocks.push((open = { line: at + 1, kind, title: line.slice(4).trim(), body: [] }));
    else if (BULLET.test(line) && isLoose)
      blocks.push((open = { line: at + 1, kind, body: [line.replace(BULLET, "")] }));
    else if (open?.title === undefined && afterGap && /^\S/.test(line)) open = undefined;
    else open?.body.push(bare[at]!);
    if (open) taken.add(at);
    afterGap = bare[at]!.trim() === "";
    if (!afterGap) previous = line;
  }
  const patterns = blocks.flatMap(({ body, ...block }): SynapsePattern[] => {
    const plain = body.map((line) => line.replace(LABEL, "$1:").trimEnd());
    const triggers = plain.find((line) => /^Triggers:/i.test(line))?.slice("Triggers:".length) ?? "";
    const text = plain.join("\n").trim() || block.title;
    return text ? [{ ...block, text, triggers: triggers.split(/[,，、]/) }] : [];
  });
  return { patterns, rest: lines.filter((_, at) => !taken.has(at)).join("\n") };
}

/** A rule closes the section, unless it only parts two patterns. */
function goesOn(lines: readonly string[], at: number, end: number): boolean {
  let next = at + 1;
  while (next < end && lines[next]!.trim() === "") next++;
  return next < end && /^#{3,4}\s/.test(lines[next]!);
}
