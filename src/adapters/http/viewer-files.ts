import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { builtFile } from "../../machine/built.js";
import { noRoute } from "./api-routes.js";
import { getMimeType } from "./libraries.js";
import type { HttpExchange } from "./site.js";

const POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
];

const HEADERS = {
  "Content-Security-Policy": POLICY.join("; "),
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Resource-Policy": "same-origin",
  "Referrer-Policy": "no-referrer",
};

let files: Map<string, Uint8Array<ArrayBuffer>> | undefined;

/** One of the built viewer's files, which hold no data. A name from a request is only looked up, and never opened. */
export function serveViewerFile(exchange: HttpExchange, name: string, status: 200 | 401 = 200): Response {
  // All at once, so that an update under a running server cannot mix two versions.
  files ??= readAll(builtFile("viewer"));
  const bytes = files.get(name);
  if (!bytes) throw noRoute();
  return exchange.body(bytes, status, { ...HEADERS, "Content-Type": getMimeType(name) ?? "text/plain" });
}

function readAll(folder: string): NonNullable<typeof files> {
  return new Map(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]));
}
