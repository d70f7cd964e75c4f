import { announcedSecrets } from "./announced.js";
import { namedSecrets } from "./named.js";
import { type PrivateSpan, replaceSpans } from "./private.js";
import { phrasesAt, repeatsIn } from "./secret-repeats.js";

export const MASK = "[masked]";

/** What secretlint leaves, since it knows each vendor's exact format: keys that only look like one. */
const FORMATS: readonly RegExp[] = [
  /(?<![\w-])((?:sk|pk|rk|rook|xai|gsk|hf|npm|glpat|pypi|whsec|github_pat|gh[pousr]|xox[abeprs])[-_](?=[\w-]{0,200}(?:\d[\w-]{0,200}[A-Za-z]|[A-Z]|[a-z0-9]{20}))[\w-]{16,})/dg,
  /\b((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,})/dg,
  /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg,
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z ]{1,50}-----|$))/dg,
  /\bdiscord(?:app)?\.com\/api\/webhooks\/\d{1,30}\/([\w-]{20,})/dg,
  /\b(hv[sbr]\.(?=[\w-]{0,20}[A-Z\d])[\w-]{16,})/dg,
  /(?<!\d)\d{8,10}:(AA[\w-]{30,})/dg,
];

/** Every format that secretlint knows has one of these. Most texts have none, and loading it takes a while. */
const MAY_HOLD_KEY = /[\w+/-]{20}|:\/\/|-----/;

/** secretlint compares each finding with all others, so it gets a long text in pieces that overlap. */
const PIECE = { length: 16_384, overlap: 2048 };

/** Where the secrets lie, in order and apart. Commit hashes, ids and long names are none. */
export async function findSecrets(text: string): Promise<PrivateSpan[]> {
  return joined([...evidentSecrets(text), ...(await vendorKeysIn(text))]);
}

/** Also where the text says one of them again. */
export async function maskSecrets(text: string): Promise<string> {
  const found = await findSecrets(text);
  const phrases = new Set(phrasesAt(text, found));
  const repeats = phrases.size > 0 ? repeatsIn(text, found, (phrase) => phrases.has(phrase)) : [];
  return replaceSpans(text, joined([...found, ...repeats]), MASK);
}

/** What to know this text's secrets by, should a later message repeat them. */
export function secretPhrasesOf(text: string): string[] {
  return phrasesAt(text, evidentSecrets(text));
}

/** Masks the secrets of earlier messages. The text's own are left whole, for `maskSecrets` to find. */
export function maskRepeats(text: string, isKnown: (phrase: string) => boolean): string {
  return replaceSpans(text, repeatsIn(text, evidentSecrets(text), isKnown), MASK);
}

/** All but the vendors' keys, which are known by their format wherever they stand. */
function evidentSecrets(text: string): PrivateSpan[] {
  const keys = FORMATS.flatMap((pattern) => [...text.matchAll(pattern)].map((match) => match.indices![1]!));
  return joined([...keys, ...announcedSecrets(text), ...namedSecrets(text)]);
}

function joined(spans: readonly PrivateSpan[]): PrivateSpan[] {
  const apart: PrivateSpan[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = apart.at(-1);
    if (last && start < last[1]) apart[apart.length - 1] = [last[0], Math.max(last[1], end)];
    else apart.push([start, end]);
  }
  return apart;
}

/** A key such as "db-password" announces its value, as a flag would. */
export async function isSecretUnder(key: string, value: string): Promise<boolean> {
  if (key === "" || /\s/.test(value.trim())) return false;
  return (await maskSecrets(`${key}: ${value.trim()}`)) === `${key}: ${MASK}`;
}

async function vendorKeysIn(text: string): Promise<PrivateSpan[]> {
  const spans: PrivateSpan[] = [];
  for (let at = 0; at < text.length; at += PIECE.length) {
    const piece = text.slice(at, at + PIECE.length + PIECE.overlap);
    if (!MAY_HOLD_KEY.test(piece)) continue;
    for (const [start, end] of await vendorKeys(piece)) spans.push([at + start, at + end]);
  }
  return spans;
}

async function vendorKeys(content: string): Promise<PrivateSpan[]> {
  const { lintSource, rules } = await import("./libraries.js");
  // Comments in the text must not switch the search off, and of an address only the password goes.
  const wanted = rules.filter(({ meta }) => !/filter-comments|basicauth|database-connection/.test(meta.id));
  const { messages } = await lintSource({
    source: { content, filePath: "captured.txt", contentType: "text" },
    options: {
      config: { rules: wanted.map((rule) => ({ id: rule.meta.id, rule })) },
      noPhysicFilePath: true,
    },
  });
  return messages.map(({ range }) => range);
}
