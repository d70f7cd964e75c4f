import { mapTexts } from "../objects.js";

// What stands between <private> and </private> is never stored. In doubt, more is left out, not less.

export const PRIVATE = "[private]";

/** Each bracket as it is typed, and as HTML, JSON, Markdown or an address escapes it. */
const LEFT = String.raw`(?:\\?<|＜|&(?:amp;)?(?:lt|#0{0,4}60|#x0{0,4}3c);|\\u003c|%3c)`;
const RIGHT = String.raw`(?:\\?>|＞|&(?:amp;)?(?:gt|#0{0,4}62|#x0{0,4}3e);|\\u003e|%3e)`;
const SLASH = String.raw`(?:\\?/|／|&#47;|&#x2f;|%2f)`;
const GAP = String.raw`(?:[\s\p{Cf}]|&nbsp;)`;
const NAME = "private".split("").join(String.raw`\p{Cf}{0,4}`);

/** After a space the name needs its bracket or an attribute, since `a < private` is no tag. */
const OPENS = String.raw`${NAME}(?=${GAP}|${RIGHT}|[=:]\W|$)|${GAP}{1,200}${NAME}(?=${GAP}{0,200}${RIGHT}|${GAP}{1,200}[\w-]{1,40} ?=)`;
const CLOSES = `${GAP}{0,200}${SLASH}${GAP}{0,200}${NAME}${GAP}{0,200}${RIGHT}`;
const TAG = new RegExp(`${LEFT}(?:(?<closes>${CLOSES})|(?:${OPENS})(?! {0,8}/>))`, "giu");

/** `ssh -i <private key>`, or the tag's name in backticks. It is taken so only if it has no partner. */
const MENTION = /(?<=`)<\/?private>`|<private (?:key|ip|repo|url|path|name|host|address)[a-z ]{0,20}>/y;

/** As in `List<Private> names`. This too only if it has no partner. */
const TYPE_ARGUMENT =
  /(?:(?<=\w)(?:<|&lt;)Private|(?<=[A-Z]\w{0,60})(?:<|&lt;)(?:private|PRIVATE))(?:>|&gt;)(?![\p{L}\p{N}+])/uy;

export type PrivateSpan = readonly [start: number, end: number];

export function withoutPrivate(text: string, replacement = PRIVATE): string {
  return replaceSpans(text, privateSpans(text), replacement);
}

/** The same for every text in a value, however deep. `onUnpaired` hears of a tag that has no partner. */
export function withoutPrivateIn<Value>(value: Value, onUnpaired?: () => void): Value {
  return mapTexts(value, (text) => replaceSpans(text, privateSpans(text, onUnpaired), PRIVATE));
}

export function hasUnpairedTag(text: string): boolean {
  let found = false;
  privateSpans(text, () => (found = true));
  return found;
}

/** What `withoutPrivate` leaves out. */
export function privateParts(text: string): string[] {
  return privateSpans(text).map(([start, end]) => text.slice(start, end).replace(TAG, " "));
}

/** The spans are in order and apart. */
export function replaceSpans(text: string, spans: readonly PrivateSpan[], replacement: string): string {
  let [kept, done] = ["", 0];
  for (const [start, end] of spans) {
    kept += text.slice(done, start) + replacement;
    done = end;
  }
  return kept + text.slice(done);
}

/** A tag that never closes runs to the end of the text, and one that never opened from its start. */
function privateSpans(text: string, onUnpaired?: () => void): PrivateSpan[] {
  // Most texts have no bracket, and the tag's pattern takes a while to compile.
  if (!/[<＜&\\%]/.test(text)) return [];
  const spans: PrivateSpan[] = [];
  const open: number[] = [];
  const hide = (start: number, end: number): void => {
    while (spans.length > 0 && spans.at(-1)![0] >= start) spans.pop();
    spans.push([start, end]);
  };
  const hideUnpaired = (start: number, end: number): void => {
    hide(start, end);
    onUnpaired?.();
  };
  const isMeant = (index: number): boolean => {
    MENTION.lastIndex = TYPE_ARGUMENT.lastIndex = index;
    return !MENTION.test(text) && !TYPE_ARGUMENT.test(text);
  };
  for (const { 0: tag, index, groups } of text.matchAll(TAG)) {
    if (groups!.closes === undefined) open.push(index);
    else if (open.length > 0) hide(open.pop()!, index + tag.length);
    else if (isMeant(index)) hideUnpaired(0, index + tag.length);
  }
  const unclosed = open.find(isMeant);
  if (unclosed !== undefined) hideUnpaired(unclosed, text.length);
  return spans;
}
