import { LIMITS } from "../../core/limits.js";
import { nonBlankText, required } from "../../engine/fields.js";
import { parseInput } from "../../engine/input.js";
import { SIGN_IN_SCOPES } from "../api/sign-in.js";
import type { StartedSignIn, ViewerSettings } from "../api/viewer.js";
import { discover, newPending, redeemCode, type SignInClient, signInAddress } from "../oauth/client.js";
import { route } from "./api-routes.js";
import { bytesOf, readJson } from "./body.js";
import type { Hono } from "./libraries.js";
import type { Env, Provider, Site } from "./site.js";
import { serveViewerFile } from "./viewer-files.js";

const FINISH = {
  state: required(nonBlankText("From the start", LIMITS.labelBytes)),
  verifier: required(nonBlankText("From the start", LIMITS.labelBytes)),
  query: required(nonBlankText("What the provider sent the browser back with", LIMITS.detailBytes)),
};

/** The page holds no data and needs no token. It asks for one, and calls the API like any other client. */
export function addViewer(app: Hono<Env>, { provider }: Site): void {
  const settings: ViewerSettings = { mode: "team", hasProvider: provider !== undefined };
  const get = (path: string, answer: Parameters<typeof route>[1]): unknown =>
    app.get(path, route("viewer", answer));
  get("/ui", (exchange) => exchange.redirect("ui/"));
  get("/ui/", (exchange) => serveViewerFile(exchange, "index.html"));
  get("/ui/settings.json", (exchange) => exchange.json(settings));
  get("/ui/:file", (exchange) => serveViewerFile(exchange, exchange.req.param("file")!));
  if (provider) addSignIn(app, provider);
}

/**
 * The page may connect to no other origin, so the server talks to the provider for it. The server keeps nothing
 * between the two steps, and any process can take the second.
 */
function addSignIn(app: Hono<Env>, provider: Provider): void {
  const client = (): SignInClient => {
    const { resource, authorization_servers: issuers, rookery_client_id: clientId } = provider.metadata();
    return { resource, clientId, issuer: issuers[0]! };
  };
  const page = (): string => `${client().resource}/ui/`;

  app.post(
    "/ui/sign-in/start",
    route("sign-in", async (exchange) => {
      const pending = newPending();
      const address = await signInAddress(await discover(client()), pending, {
        redirect_uri: page(),
        scope: SIGN_IN_SCOPES.filter((scope) => scope !== "offline_access").join(" "),
        resource: client().resource,
      });
      return exchange.json({ result: { ...pending, address } satisfies StartedSignIn });
    }),
  );
  app.post(
    "/ui/sign-in/finish",
    route("sign-in", async (exchange) => {
      const { query, ...pending } = parseInput(FINISH, readJson(await bytesOf(exchange.req.raw)));
      const answer = Object.assign(new URL(page()), { search: query });
      const tokens = await redeemCode(await discover(client()), client(), pending, answer);
      return exchange.json({ result: { token: tokens.access_token } });
    }),
  );
}
