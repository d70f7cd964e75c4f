import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { RookeryError } from "../../core/errors.js";
import { bearerOf } from "../http/api-routes.js";
import { getCookie, setCookie } from "../http/libraries.js";
import type { HttpExchange } from "../http/site.js";

const TICKET_MS = 120_000;
/** It outlasts a restart of the browser. It is worth nothing once the server has stopped. */
const COOKIE_SECONDS = 365 * 86_400;

/** Any page and any user of this machine can reach loopback. This decides who is let in. */
export class Guard {
  /** The only way to data. The page keeps it in storage that belongs to this host and port. */
  readonly token = newSecret();
  /** A cookie goes to every port of its host, so this one opens only the empty page. */
  readonly #pass = newSecret();
  readonly #port: () => number;
  #ticket?: { secret: string; until: number };

  constructor(port: () => number) {
    this.#port = port;
  }

  /** Stands in for the token, once, where other processes can see it: in the arguments of a browser. */
  newTicket(): string {
    this.#ticket = { secret: newSecret(), until: Date.now() + TICKET_MS };
    return this.#ticket.secret;
  }

  takeTicket(given: string | undefined): boolean {
    const ticket = this.#ticket;
    if (!ticket || !matches(given, ticket.secret)) return false;
    this.#ticket = undefined;
    return Date.now() < ticket.until;
  }

  /** Refuses a name that someone has pointed at loopback, and a request that another site's page makes. */
  checkSender({ req }: HttpExchange): void {
    const own = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${this.#port()}`));
    const asked = own.find(({ host }) => host === req.header("Host")?.toLowerCase());
    if (asked && (req.header("Origin") ?? asked.origin) === asked.origin) return;
    throw new RookeryError(
      "forbidden",
      asked ? "The request comes from another site." : "The request is for another host.",
      `Use the address that \`rookery ui\` printed, at ${own[0]!.origin}.`,
    );
  }

  checkBearer(exchange: HttpExchange): void {
    if (matches(bearerOf(exchange), this.token)) return;
    throw new RookeryError(
      "unauthorized",
      "The request lacks this viewer's token, which is new at each start.",
      "Open the address that `rookery ui` printed.",
    );
  }

  /** A browser that has once brought the token is known again, so that reloads and bookmarks work. */
  admitsToPage(exchange: HttpExchange): boolean {
    const [cookie, given] = [`rookery-${this.#port()}`, exchange.req.query("token")];
    if (given === undefined) return matches(getCookie(exchange, cookie), this.#pass);
    if (!matches(given, this.token)) return false;
    setCookie(exchange, cookie, this.#pass, { httpOnly: true, sameSite: "Lax", maxAge: COOKIE_SECONDS });
    return true;
  }
}

function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

function matches(given: string | undefined, secret: string): boolean {
  const hash = (text: string): Buffer => createHash("sha256").update(text).digest();
  return given !== undefined && timingSafeEqual(hash(given), hash(secret));
}
