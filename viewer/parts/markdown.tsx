import DOMPurify from "dompurify";
import MarkdownIt, { type Token } from "markdown-it";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { printable } from "../../src/core/text.js";
import { hrefTo } from "../state/route.js";
import { Button } from "./controls.js";

// Stored text is anyone's. The parser passes no HTML, the sanitiser allows only what the parser should
// have made, and the content security policy stands behind both.

const ALLOWED = {
  ALLOWED_TAGS:
    "p br hr h2 h3 h4 h5 h6 blockquote ul ol li pre code em strong s a table thead tbody tr th td".split(" "),
  ALLOWED_ATTR: ["href", "target", "rel", "start"],
  ALLOW_DATA_ATTR: false,
  ALLOW_ARIA_ATTR: false,
  RETURN_DOM_FRAGMENT: true as const,
};

const OUTSIDE = /^(?:https?:\/\/|mailto:)/i;
const PAGE = /^(?:\.\/)?([\w/-]+\.md)(?:#.*)?$/i;

const parser = new MarkdownIt({ html: false });
// A link's definition would be text that an agent reads and a person never sees.
parser.disable("reference");
// Most stored text is plain prose, in which `__init__.py` and `C:\Users\_x` mean just what they say.
parser.disable("escape");
parser.inline.ruler.before("emphasis", "underscore", (state, silent) => {
  if (state.src[state.pos] !== "_") return false;
  if (!silent) state.pending += "_";
  state.pos++;
  return true;
});
const { escapeHtml } = parser.utils;

// An image would tell its host that this was read, so it shows as words.
parser.renderer.rules.image = (tokens, index) => {
  const image = tokens[index]!;
  return `<code>${escapeHtml(`[image: ${image.content || String(image.attrGet("src"))}]`)}</code>`;
};
parser.renderer.rules.code_block = parser.renderer.rules.fence = (tokens, index) =>
  `<pre><code>${escapeHtml(tokens[index]!.content)}</code></pre>`;

parser.core.ruler.push("fit", ({ tokens }) => {
  let level = 1;
  for (const token of tokens) {
    // Under the screen's own heading, and with no level skipped.
    if (token.type === "heading_open") level = Math.min(Number(token.tag[1]) + 1, level + 1, 6);
    if (token.type.startsWith("heading_")) token.tag = `h${level}`;
    // Their alignment is a style attribute, which the policy refuses.
    if (token.type === "th_open" || token.type === "td_open") token.attrs = null;
    for (const child of token.children ?? []) if (child.type === "link_open") aim(child);
  }
});

function aim(link: Token): void {
  const href = String(link.attrGet("href"));
  const page = PAGE.exec(href)?.[1];
  link.attrs = page ? [["href", hrefTo("pages", { page })]] : null;
  if (OUTSIDE.test(href))
    link.attrs = [
      ["href", href],
      ["target", "_blank"],
      ["rel", "noopener noreferrer"],
    ];
}

/** A file wraps its lines anywhere. In a memory or a memo, a new line is meant. */
export function Markdown({ text, file = false }: { text: string; file?: boolean }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const html = parser.set({ breaks: !file }).render(printable(text));
    host.current?.replaceChildren(DOMPurify.sanitize(html, ALLOWED) ?? "");
  }, [text, file]);
  return <div class="prose" dir="auto" ref={host} />;
}

function isPlain(text: string): boolean {
  return parser.renderInline(text) === escapeHtml(text) && parser.parse(text, {}).length <= 3;
}

/** An agent reads the source, in which a link shows where it leads. */
export function Stored({ text, file }: { text: string; file?: boolean }) {
  const [raw, setRaw] = useState(false);
  const plain = useMemo(() => isPlain(text), [text]);
  return (
    <div class="stored">
      {raw && !plain ? <pre>{printable(text)}</pre> : <Markdown text={text} file={file} />}
      {!plain && (
        <Button look="quiet" onPress={() => setRaw(!raw)}>
          {raw ? "Show formatted" : "Show as stored"}
        </Button>
      )}
    </div>
  );
}
