import { plural } from "../core/text.js";
import { readIndex, unlisted } from "./index-page.js";
import { linesOf } from "./markdown.js";
import { ALWAYS_LOADED, INDEX, named, type PageFile, STATE } from "./page.js";

/** Something about project memory that wants a person's or an agent's hand. */
export interface Finding {
  readonly kind: "long" | "tbd" | "unlisted" | "missing" | "stale" | "unreadable";
  readonly page: string;
  readonly detail: string;
}

/** Past these a page should be split. The three that always load share one brief. */
const SIZES = { alwaysLoaded: { lines: 60, bytes: 3000 }, other: { lines: 200, bytes: 16_000 } };

export function findingsOf(files: readonly PageFile[], commitsAfterState: number): Finding[] {
  const index = named(files, INDEX);
  const expected = [...ALWAYS_LOADED.map((name) => ({ name })), ...readIndex(index?.text ?? "")];
  const findings: Finding[] = files.flatMap((file) => [...lengthOf(file), ...unknownsIn(file)]);
  for (const { name } of index ? unlisted(index.text, files) : [])
    findings.push({
      kind: "unlisted",
      page: name,
      detail: `had no line in ${INDEX}. Check what its line says.`,
    });
  for (const page of expected.filter((one) => named(expected, one.name) === one && !named(files, one.name))) {
    const detail = ALWAYS_LOADED.includes(page.name)
      ? "is missing. `rookery project on` brings it back."
      : `is listed in ${INDEX}, but there is no such file. Remove its line, or restore it.`;
    findings.push({ kind: "missing", page: page.name, detail });
  }
  if (commitsAfterState > 0) {
    const detail = `is older than the latest ${plural(commitsAfterState, "commit")}. Bring it up to date.`;
    findings.push({ kind: "stale", page: STATE, detail });
  }
  return findings;
}

function lengthOf({ name, text }: PageFile): Finding[] {
  const always = ALWAYS_LOADED.some((one) => named([{ name }], one));
  const most = always ? SIZES.alwaysLoaded : SIZES.other;
  const [lines, bytes] = [linesOf(text.trim()).length, Buffer.byteLength(text)];
  if (lines <= most.lines && bytes <= most.bytes) return [];
  const size =
    lines > most.lines ? `${lines} lines, over ${most.lines}` : `${bytes} bytes, over ${most.bytes}`;
  return [{ kind: "long", page: name, detail: `has ${size}. Split it by topic.` }];
}

function unknownsIn({ name, text }: PageFile): Finding[] {
  const count = text.match(/\bTBD\b/g)?.length ?? 0;
  return count === 0 ? [] : [{ kind: "tbd", page: name, detail: `has ${plural(count, "TBD")} to fill in.` }];
}
