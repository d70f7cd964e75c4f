import { invalidField } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { flag, integer, phrase } from "../../engine/fields.js";
import { CHOICE } from "../../features/recall/semantic/manage.js";
import { portField } from "./port-field.js";

export const USUAL_PORT = 7665;

export const DATABASE_URL = phrase(
  "PostgreSQL's: ROOKERY_DATABASE_URL, or else SQLite in the home is used",
  LIMITS.pathBytes,
);

export const SERVE_FIELDS = {
  port: portField(`${USUAL_PORT} unless given. With 0 it takes a free one`),
  host: phrase("The address to listen on: 127.0.0.1 unless given. Any other needs --public-url"),
  publicUrl: phrase("The https address of the proxy before it"),
  databaseUrl: DATABASE_URL,
  connections: integer("The most that it opens to PostgreSQL: 10 unless given", 1000),
  rate: integer(`Requests a second for one token: ${LIMITS.request.rate} unless given`),
  issuer: phrase("The team's OpenID provider, whose tokens are then taken too"),
  clientId: phrase("The public client at that provider which `rookery login` uses"),
  audience: phrase("What the provider's tokens must be for: the server's own address unless given"),
  semantic: flag("Recall by meaning too, in every workspace. It fetches the model first"),
  ...CHOICE,
};

/** It is never quoted, since it may hold a password. */
export function databaseUrlOf(given: string | undefined): string | undefined {
  const url = given ?? (process.env.ROOKERY_DATABASE_URL || undefined);
  if (url === undefined || /^postgres(?:ql)?:\/\//.test(url)) return url;
  throw invalidField(
    "databaseUrl",
    "is no PostgreSQL URL",
    "Give one like postgres://rookery@db.example.com/rookery.",
  );
}
