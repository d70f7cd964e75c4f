import { fencedLines, headingOf, linesOf, withoutComments } from "../rules/markdown.js";

const DESCRIBES = /^\W*(?:about|overview|description|introduction|summary|purpose|what(?: is|'s| it)|why)\b/i;
/** A README that starts with one of these has no title. */
const INSTRUCTS = /^\W*(?:install(?:ing|ation)?|usage|setup|getting started|quick ?start|requirements)\W*$/i;
const ASIDE = /^[^\p{L}\n]*(?:warning|note|important|caution|tip|notice|deprecated)(?:[*_\]:!]|$)/imu;
const UNDERLINE = /^[-=~]{3,}$/;

/** The first paragraph of prose under the title, or in a section that says what the project is. */
export function introductionOf(readme: string): string | undefined {
  let [titled, describes] = [false, true];
  for (const block of blocksOf(readme)) {
    const heading = headingOf(block)?.title;
    if (heading !== undefined) {
      describes = DESCRIBES.test(heading) || (!titled && !INSTRUCTS.test(heading));
      titled = true;
    } else if (describes && /^[*_`[]*\p{L}/u.test(block) && !ASIDE.test(block.split("\n", 1)[0]!))
      return block;
  }
  return undefined;
}

/** Paragraphs, and every style of heading in the form with "#". Code, images and tables are left out. */
function blocksOf(readme: string): string[] {
  const lines = linesOf(withoutComments(readme));
  const fenced = fencedLines(lines.map((line) => (/^~{4,}$/.test(line) ? "" : line)));
  return lines
    .map((line, index) => {
      if (fenced[index] || UNDERLINE.test(line)) return "";
      if (headingOf(line)) return `\n${line}\n`;
      if (/^\s*<h[1-6]\b/i.test(line)) return `\n# ${line.replace(/<[^<>]*>/g, "")}\n`;
      if (/^\s*(?:#|<|\[?!\[|\||\.\. )/.test(line)) return "";
      return line.trim() && UNDERLINE.test(lines[index + 1] ?? "")
        ? `\n# ${line}\n`
        : line.replace(/^> ?/, "").trim();
    })
    .join("\n")
    .split(/\n{2,}/)
    .map((block) => block.trim());
}
