import { STOP_WORDS, wordSet } from "../english.js";

// Whether a name is a credential's, and whether what follows it is one.

/**
 * What a value must be to count as a secret. The less sure its place, the more must speak for it.
 * - `any`: anything that does not stand for a secret, as a variable does
 * - `uncommon`: no word that a sentence about a flag goes on with
 * - `no word`: no plain word at all
 * - `key`: letters and digits together
 * - `random`: long, and no name that someone chose
 * - `jumbled`: random in both letter cases, as no hash or id is
 */
export type Proof = "any" | "uncommon" | "no word" | "key" | "random" | "jumbled";

const KINDS_OF_KEY =
  "api|access|private|secret|licen[cs]e|signing|encryption|master|client|consumer|subscription|app|application|account|auth|admin|service|deploy|shared|functions?";
const SECRET_NAME = new RegExp(
  `(?:pass(?:word|wd|phrase|code)|secret|token|(?:${KINDS_OF_KEY})-?key(?:-base)?|(?:^|-)(?:(?:store|key)?pass|pwd|pw|bearer|jwt))$`,
);
const DOUBTFUL_NAME =
  /(?:^|-)(?:key|auth|authentication|credentials?|creds|pat|sig|signature|session(?:-?id)?)$/;
const OTHER_NAME =
  /^no-|(?:^|-)(?:(?:sort|primary|partition|foreign|cache|public|idempotency|hash|range|object|row)-key|(?:page|next|eos|bos|pad|stop|first|last)-token)$/;

/** `sure` for "X-Api-Key" or "dbPassword", `doubtful` for a mere "key", and nothing for "token-file". */
export function rankOfName(name: string): "sure" | "doubtful" | undefined {
  const words = name
    .replace(/(?<=[a-z\d])(?=[A-Z])|[_. ]/g, "-")
    .toLowerCase()
    .replace(/-?\d$/, "");
  if (OTHER_NAME.test(words)) return undefined;
  if (SECRET_NAME.test(words)) return "sure";
  return DOUBTFUL_NAME.test(words) ? "doubtful" : undefined;
}

/** What names a secret without giving it away. */
const STANDS_FOR = [
  // A variable, a command's output or a template.
  /^\\?\$(?:[({]|[A-Z_\d]+\b|[A-Za-z_]+\b)|^(?:`|\{\{|\{\w+\}|%\w+%|%s$)/,
  // A placeholder, or a mask. A length limit may have cut Rookery's own.
  /^(?:<|\[(?:masked\]|private\]|[a-z]*…|[A-Z_]+\]|redacted\])|[*x.…_-]+$|(?:your|my)[-_][a-z_-]+$)/,
  /^(?:[A-Z]|(?:[A-Z]+_)*(?:KEY|TOKEN|SECRET|PASSWORD|PASS|VALUE|HERE))$/,
  // A file, or an entry of a vault.
  /^(?:@|~|\.\.?)?\/[a-z.][\w.-]*(?:\/[\w.-]+)*$(?<!\/\w{24})|^@[a-z-][a-z_.-]*$|^[\w./-]+\.(?:pem|key|json|txt|env|crt|p12|ya?ml)$/,
  /^(?:op|vault|env|file):|^id=\w+(?:,|$)/,
  // Code.
  /^(?:process\.env|os\.environ|import\.meta|env|ENV|secrets|config|settings|self|this)[.[]|^[A-Za-z_][\w.]*\((?:\)?$|[a-z_$]+[,.)]?$)/,
  /^(?:true|false|null|none|nil|undefined|yes|no|[01])$/i,
];

const PLAIN_WORD = /^(?:\p{Lu}?[\p{Ll}\p{Lo}]{1,14}(?:['/-]\p{Ll}{1,14}){0,2}|\d{1,4}-[a-z]+)$/u;
/** Such as "overrides", "explicitly" or "deprecated". */
const INFLECTED = /(?:[^s]s|ly|ed|ing)$/;
const AFTER_A_FLAG = wordSet(`
  flag option argument arg parameter param switch value string instead rather first last next now once twice
  still never always already anymore either unless until since via per like without within except plus
  may need take work support set unset left given present absent optional mandatory empty blank invalid valid
  wrong fine ok stdin prompt handling help usage e.g i.e etc itself alone today whenever even yet broke
`);

export function isSecret(value: string, proof: Proof): boolean {
  if (value === "" || STANDS_FOR.some((pattern) => pattern.test(value))) return false;
  const isWord = PLAIN_WORD.test(value);
  switch (proof) {
    case "any":
      return true;
    case "uncommon": {
      const word = value.toLowerCase();
      if (STOP_WORDS.has(word) || AFTER_A_FLAG.has(word) || !/[a-z\d]/.test(word)) return false;
      return !(isWord && (INFLECTED.test(word) || /\P{ASCII}/u.test(word)));
    }
    case "no word":
      return !isWord && value.length >= 5 && /[a-z\d]/i.test(value);
    case "key":
      return !isWord && value.length >= 6 && (isMixed(value) || isRandom(value));
    case "jumbled":
      return isJumbled(value);
    default:
      return isRandom(value) || isJumbled(value);
  }
}

function isMixed(value: string): boolean {
  return /\d/.test(value) && /[a-z]/i.test(value);
}

/** A name that someone chose seldom changes between letters and digits, or between cases, so often. */
function isRandom(value: string): boolean {
  const changes = value.match(/\d(?=[a-z])|[a-z](?=\d)/gi)?.length ?? 0;
  const humps = value.match(/[a-z](?=[A-Z])/g)?.length ?? 0;
  return value.length >= 12 && /^[\w+/=-]+$/.test(value) && (changes >= 4 || humps >= value.length / 4);
}

/** Less than half of it reads as words. */
function isJumbled(value: string): boolean {
  if (!/^(?=.*[a-z])(?=.*[A-Z])[\w+/=.~-]{12,}$/.test(value)) return false;
  const changes = value.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0;
  const words = (value.match(/[A-Z]?[a-z]{3,}/g) ?? []).filter((word) => /[aeiouy]/i.test(word));
  return changes >= 4 && words.join("").length < value.length / 2;
}
