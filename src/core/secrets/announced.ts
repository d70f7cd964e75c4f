import type { PrivateSpan } from "./private.js";
import { isSecret, type Proof, rankOfName } from "./values.js";

// Secrets of no known format, which the text before them announces: a flag, a header, a variable, an address.

interface Place {
  /** It ends where the value, or the quote before it, starts. */
  readonly lead: RegExp;
  /** Nothing if this lead announces no secret after all. */
  readonly proof: (found: Readonly<Record<string, string | undefined>>, quoted: boolean) => Proof | undefined;
  /** What ends a value that has no quotes, beside a space. */
  readonly stops?: string;
}

/** A value is judged by its start, so that a long word full of leads is not read once for each. */
const JUDGED = 200;
const QUOTED = /(\\?["'])(?!\s*,)((?:(?!\1)(?:\\.|[^\\\n])){0,4096})\1|[“‘]([^“‘”’\n]{0,4096})[”’]/dy;
const SPACE = String.raw`(?:[ \t\u00a0]{1,40}(?:\\\r?\n[ \t]{0,40})?)`;
const NAME = String.raw`(?<name>[A-Za-z][\w.-]{0,60})`;
const USER = String.raw`["']?(?<user>[^\s:"']{0,100}):`;
const SCHEMES = /^(?:bearer|basic|token|api-?key|key|bot|negotiate|ntlm|ssws|jwt) /i;
const GROUP = String.raw`(?:\d{1,5}|root|staff|wheel|users|nogroup|nobody|docker|www-data)(?!\S)`;

const any = (): Proof => "any";

const PLACES: readonly Place[] = [
  // --api-key X, --token=X, -Dapi.key=X, ["--token", "X"]
  {
    lead: lead(
      String.raw`(?<prose>\b(?:[Tt]he|[Aa]n?|its|your|no) )?(?<![\w-])(?:--?|[—–])${NAME}(?:(?<joined>=|["'], ?(?=["']))|${SPACE}(?![-|&>#(]))`,
    ),
    proof({ name, joined, prose }, quoted) {
      const rank = rankOfName(name!);
      if (rank !== "sure") return rank && "random";
      if (joined || quoted) return "any";
      return prose ? "no word" : "uncommon";
    },
  },
  // A short flag means a password only to some programs: `mkdir -p` stays.
  { lead: lead(String.raw`(?<!\S)-[kKpPtT]${SPACE}`), proof: () => "random" },
  {
    lead: afterProgram("curl", String.raw`(?:-[a-zA-Z]{0,6}[uU] ?|--(?:proxy-)?user[ =])${USER}`),
    proof: any,
  },
  { lead: afterProgram(String.raw`mysql\w*|mariadb[\w-]*`, "-p"), proof: any },
  { lead: afterProgram(String.raw`sshpass|mongo\w*|login`, "-p ?(?!-)"), proof: any },
  { lead: afterProgram("redis-cli", "-a "), proof: any },
  { lead: afterProgram("sqlcmd|bcp|(?:un)?zip", "-P ?"), proof: any },
  { lead: afterProgram(String.raw`ldap\w*`, "-w "), proof: any },
  // -u bob:X, but not the user and group of `docker run -u 1000:1000`.
  {
    lead: lead(
      String.raw`(?<!\S)(?:-u|--(?:user|auth|basic-auth|creds|credentials))(?:=|${SPACE})${USER}(?!\k<user>\b|/|${GROUP})`,
    ),
    proof: ({ user }) => (user!.startsWith("$") ? "key" : "any"),
  },
  { lead: lead(String.raw`(?<!\S)(?:-u|--user)(?:=|${SPACE})["']?`), proof: () => "random", stops: ":" },
  {
    lead: lead(
      String.raw`\bauthorization\\?["']? ?[:=] {0,8}\\?["']?(?<scheme>[a-z][a-z-]{1,12}\d? +(?=\S))?`,
      "i",
    ),
    proof: ({ scheme }) => (scheme === undefined || SCHEMES.test(scheme) ? "no word" : "random"),
    stops: ",",
  },
  // Where the header's quotes close right after it, even a word is the credential.
  {
    lead: lead(
      String.raw`["']authorization: *(?:(?:bearer|basic|token) +)?(?!(?:bearer|basic)\b)(?=[^\s"']{1,200}["'])`,
      "i",
    ),
    proof: any,
  },
  { lead: lead(String.raw`\bBearer +(?=[\w.~+/=-]{12})`, "i"), proof: () => "key", stops: "," },
  // https://bob:X@host, https://X@host, ?access_token=X
  { lead: lead(String.raw`://(?=[\w-]{12,200}@)`), proof: () => "random", stops: "@" },
  {
    lead: lead(`(?:[?&#]|&amp;)${NAME}=`),
    proof: ({ name }) =>
      (({ sure: "any", doubtful: "key", none: undefined }) as const)[rankOfName(name!) ?? "none"],
    stops: "&#",
  },
  // -H "X-Api-Key: X", DB_PASSWORD=X, "password": "X", my api key is X
  {
    lead: lead(
      String.raw`(?<header>(?:-H|--header)[ =]?\\?["']?)?(?<![\w.?&#-])(?!(?<=(?:first|second|next|last|one|this|tests) )pass\b)(?<name>(?:(?:api|access|private|secret) (?=key))?[A-Za-z_][\w.-]{0,60})(?:\\?["'\x60]|\*\*)?(?<sign> ?(?::=|=>|[:=])(?!=)(?:\*\*)?[ \t]{0,8}| is )(?<code>\x60(?=[^\s\x60]+\x60))?`,
      "i",
    ),
    proof({ name, header, sign, code }, quoted) {
      const rank = rankOfName(name!);
      const isVariable = sign === "=" && !code && !/[a-z]/.test(name!);
      if (rank === undefined) return undefined;
      if (rank === "doubtful") {
        if (header || (isVariable && name!.includes("_"))) return "no word";
        return /^(?:key|session|sig)/i.test(name!) || sign === " is " ? undefined : "random";
      }
      if (header || isVariable) return "any";
      if (/^x-/i.test(name!) && sign!.includes(":")) return "no word";
      if (!/pass|pwd/i.test(name!) || sign === " is ") return quoted ? "no word" : "key";
      return quoted || sign === "=" ? "uncommon" : "key";
    },
    stops: ",;",
  },
];

const PASSWORD_IN_ADDRESS = /:\/\/[^\s:/@]{0,100}:([^\s/]{1,200})@/dg;
const COOKIES =
  /(?:\bcookie\\?["']?: {0,8}|(?<!\S)(?:-b|--cookies?)[ =])\\?["']?((?:[\w.-]{1,100}=[^\s;"'\\]*(?:; ?)?)+)/dgi;
const COOKIE = /([\w.-]{1,100})=([^\s;]*)/dg;
const COOKIE_ATTRIBUTE = /^(?:path|domain|expires|max-age|samesite)$/i;

export function announcedSecrets(text: string): PrivateSpan[] {
  const inAddresses = [...text.matchAll(PASSWORD_IN_ADDRESS)].filter((match) => isSecret(match[1]!, "any"));
  return [
    ...PLACES.flatMap((place) => secretsAt(place, text)),
    ...inAddresses.map((match) => match.indices![1]!),
    ...cookiesIn(text),
  ];
}

function secretsAt({ lead: pattern, proof, stops = "" }: Place, text: string): PrivateSpan[] {
  const spans: PrivateSpan[] = [];
  for (const match of text.matchAll(pattern)) {
    const start = match.index + match[0].length;
    if (start < (spans.at(-1)?.[1] ?? 0)) continue;
    const needed = proof(match.groups ?? {}, /^\\?["'“‘]/.test(text.slice(start, start + 2)));
    if (needed === undefined) continue;
    const quoted = quotedAt(text, start);
    const [from, to] = quoted ?? wordAt(text, start, stops, JUDGED);
    const value = text.slice(from, Math.min(to, from + JUDGED));
    // Quotes around several words hold a passphrase only where nothing else can stand.
    if (isSecret(value, needed) && (needed === "any" || !/\s/.test(value)))
      spans.push(quoted ?? wordAt(text, start, stops, Infinity));
  }
  return spans;
}

function quotedAt(text: string, start: number): PrivateSpan | undefined {
  QUOTED.lastIndex = start;
  const indices = QUOTED.exec(text)?.indices;
  // A quote with a space after it, as in `-H "Token:" x`, closes something and opens nothing.
  return indices && !/\s/.test(text[start + 1]!) ? (indices[2] ?? indices[3]) : undefined;
}

/** Without a quote that never closes, or the punctuation of the sentence around it. */
function wordAt(text: string, start: number, stops: string, most: number): PrivateSpan {
  const from = /["']/.test(text.charAt(start)) ? start + 1 : start;
  const ends = `"'\x60“”。，、${stops}`;
  let to = from;
  while (to < text.length && to - from < most && !ends.includes(text[to]!) && /\S/.test(text[to]!)) to += 1;
  while (to > from && ".,;:)}?\\".includes(text[to - 1]!)) to -= 1;
  return [from, to];
}

function cookiesIn(text: string): PrivateSpan[] {
  return [...text.matchAll(COOKIES)].flatMap((list) => {
    const [offset] = list.indices![1]!;
    return [...list[1]!.matchAll(COOKIE)]
      .filter(([, name, value]) => !COOKIE_ATTRIBUTE.test(name!) && isSecret(value!.slice(0, JUDGED), "any"))
      .map(({ indices }): PrivateSpan => [offset + indices![2]![0], offset + indices![2]![1]]);
  });
}

function lead(source: string, flags = ""): RegExp {
  return new RegExp(source, `g${flags}`);
}

function afterProgram(programs: string, flag: string): RegExp {
  const between = String.raw`(?:[^\n|;&]|(?<=\\\r?)\n){0,300}?`;
  return lead(String.raw`\b(?:${programs})\b${between}\s${flag}`);
}
