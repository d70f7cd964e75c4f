export const MASK = "[masked]";

/** From where to where a secret lies in a text. */
type Span = readonly [start: number, end: number];

/** A shell's word without its quotes, unless it is a variable or the next flag. */
const ARGUMENT = String.raw`["']?(?![$-])((?<=")[^"\n]{1,200}(?=")|(?<=')[^'\n]{1,200}(?=')|[^\s"'\x60]+)`;

/**
 * What secretlint leaves, since it knows each vendor's exact format: keys that only look like one,
 * and secrets that the words before them announce. The last group of a match is the secret.
 */
const PATTERNS: readonly RegExp[] = [
  /(?<![\w-])((?:sk|pk|rk|rook|xai|gsk|hf|npm|glpat|pypi|whsec|github_pat|gh[pousr]|xox[abeprs])[-_](?=[\w-]{0,200}(?:\d[\w-]{0,200}[A-Za-z]|[A-Z]|[a-z0-9]{20}))[\w-]{16,})/dg,
  /\b((?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,})/dg,
  /(?<![\w-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)/dg,
  /(-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----[^]*?(?:-----END [A-Z ]{1,50}-----|$))/dg,
  /\b(?:Bearer|Authorization: Basic) +((?=\S{0,100}[\d=])[\w.~+/=-]{12,})/dgi,
  /:\/\/[^\s:/@]{0,100}:([^\s/]{1,200})@/dg,
  // A value has a digit and a letter, so that "token: expired" stays.
  /(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|private|secret)[ _-]?key)["'`]?(?: ?[:=] ?| is )["'`]?((?=[^\s"'`]{0,100}\d)(?=[^\s"'`]{0,100}[a-z])[^\s"'`,;]{6,})/dgi,
  /\b[A-Z_]{0,40}(?:PASSWORD|SECRET|TOKEN|_KEY)=["']?([^\s"'$][^\s"']{3,})/dg,
  // A short flag means a password only to some programs: `mkdir -p` and `docker run -u 1:1` stay.
  afterFlag("curl", String.raw`(?:-[a-zA-Z]{0,6}[uU] ?|--(?:proxy-)?user[ =])["']?[^\s:"']{0,100}:`),
  afterFlag(String.raw`mysql\w*|mariadb[\w-]*`, "-p"),
  afterFlag(String.raw`sshpass|mongo\w*|(?:docker|podman) login`, "-p ?"),
  afterFlag("redis-cli", "-a "),
  new RegExp(
    String.raw`(?<!\S)--(?:[a-z]{1,10}-)?pass(?:word|wd|phrase)(?:=| (?=\S{0,100}[\d"']))${ARGUMENT}`,
    "dg",
  ),
];

function afterFlag(programs: string, flag: string): RegExp {
  const between = String.raw`(?:[^\n|;&]|(?<=\\\r?)\n){0,300}?`;
  return new RegExp(String.raw`\b(?:${programs})\b${between}\s${flag}${ARGUMENT}`, "dg");
}

/** Every format that secretlint knows has one of these. Most texts have none, and loading it takes a while. */
const MAY_HOLD_KEY = /[\w+/-]{20}|:\/\/|-----/;

/** Where the secrets lie, in order and apart. Commit hashes, ids and long names are none. */
export async function findSecrets(text: string): Promise<Span[]> {
  const own = PATTERNS.flatMap((pattern) =>
    [...text.matchAll(pattern)].map((match) => match.indices!.at(-1)!),
  );
  const spans = [...own, ...(MAY_HOLD_KEY.test(text) ? await vendorKeys(text) : [])];
  const apart: Span[] = [];
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    const last = apart.at(-1);
    if (last && start < last[1]) apart[apart.length - 1] = [last[0], Math.max(last[1], end)];
    else apart.push([start, end]);
  }
  return apart;
}

export async function maskSecrets(text: string): Promise<string> {
  let masked = "";
  let done = 0;
  for (const [start, end] of await findSecrets(text)) {
    masked += text.slice(done, start) + MASK;
    done = end;
  }
  return masked + text.slice(done);
}

async function vendorKeys(content: string): Promise<Span[]> {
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
