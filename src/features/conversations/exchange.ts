// Which request and answer a hand-off tells of, as one turn follows another.

export const PROMPT_KINDS = ["request", "command", "pleasantry", "notice"] as const;

export interface Turn {
  readonly kind: (typeof PROMPT_KINDS)[number];
  /** Empty for a notice, whose words are not the user's. */
  readonly said: string;
  readonly answer?: string;
  /** Whether it changed the repository. */
  readonly changed?: boolean;
}

export interface Exchange {
  readonly request?: string;
  readonly answer?: string;
  /** The latest turn that was too slight to take their place. It may be thanks, or "push it". */
  readonly remark?: { readonly said: string; readonly answer?: string };
}

/** In bytes, which weigh a word about the same in every script. */
const SHORT = { prompt: 80, answer: 300 };
/** "Do that" means nothing without the request before it. */
const SHORTEST_REQUEST = 16;
const GO_AHEAD = /\b(?:yes|yeah|yep|sure|please|continue|go on|go ahead)\b/i;
const DECLINES_OR_THANKS = /\b(?:no|nope|thanks?|thx|ty|cheers|bye)\b/i;
const THANKS = /\b(?:thanks?|thx|ty|cheers|bye)\b/i;

/** Anything but a harness's notice or mere thanks. */
export function leadsToWork({ kind, said }: Turn): boolean {
  return kind === "pleasantry" ? GO_AHEAD.test(said) || !THANKS.test(said) : kind !== "notice";
}

export function afterTurn(before: Exchange, turn: Turn): Exchange {
  const { kind, said, answer, changed } = turn;
  const weighty = changed || Buffer.byteLength(answer ?? "") > SHORT.answer;
  const open = takenUp(before);
  // A go-ahead or a command by itself tells the next agent nothing, unless work came of it.
  if (kind !== "request" && open.request === undefined)
    return changed ? { request: said || undefined, answer } : { answer: before.answer };

  if (kind === "notice") return { ...before, answer: answer ?? before.answer };
  if (kind === "pleasantry") {
    const agrees = GO_AHEAD.test(said) || (asks(open.answer) && !DECLINES_OR_THANKS.test(said));
    return agrees || weighty ? { ...open, answer: answer ?? open.answer } : before;
  }
  const size = Buffer.byteLength(said);
  const follows = before.request !== undefined && before.answer !== undefined;
  if (follows && !weighty && size <= SHORT.prompt) return { ...before, remark: { said, answer } };
  return { request: joined(open.request, said), answer };
}

/** A remark that was cut short, or answered with a question, is the request that the next turn goes on with. */
function takenUp(exchange: Exchange): Exchange {
  const { request, remark } = exchange;
  const waits = remark && (remark.answer === undefined || asks(remark.answer));
  return waits ? { request: joined(request, remark.said), answer: remark.answer } : exchange;
}

function joined(request: string | undefined, said: string): string {
  const earlier = Buffer.byteLength(said) < SHORTEST_REQUEST && request?.split(" → ")[0];
  return earlier && earlier !== said ? `${earlier} → ${said}` : said;
}

function asks(answer = ""): boolean {
  return /[?？؟]\W{0,3}$/.test(answer);
}
