import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { asRookeryError, invalidField, RookeryError, systemCode } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { isLoopback } from "../../core/names.js";
import type { Parsed } from "../../engine/fields.js";
import type { Progress } from "../../engine/operation.js";
import { absolutePath } from "../../machine/paths.js";
import { hasMembers } from "../../store/accounts.js";
import { readSecureUrl } from "../api/protocol.js";
import { createApp } from "./app.js";
import { openDatabase } from "./database.js";
import { drain, httpServer } from "./http-server.js";
import { Limiter } from "./limiter.js";
import { type Log, logFieldsOf, Observer } from "./observe.js";
import { providerOf } from "./provider.js";
import { type SERVE_FIELDS, USUAL_PORT } from "./settings.js";
import { startSweeping } from "./sweep.js";
import type { Meaning } from "./workspace.js";
import { Workspaces } from "./workspaces.js";

export interface Running {
  readonly url: string;
  /** The one that it listens on, which behind a proxy is not in the URL. */
  readonly port: number;
  readonly database: "sqlite" | "postgresql";
  /** Nobody can call it yet. */
  readonly isNew: boolean;
  /** Refuses new calls, and lets those under way finish. */
  stop(): Promise<void>;
}

type Settings = Parsed<typeof SERVE_FIELDS>;

export async function startServer(
  home: string,
  settings: Settings,
  log: Log,
  progress: Progress,
): Promise<Running> {
  const { host = "127.0.0.1", port = USUAL_PORT, databaseUrl, rate = LIMITS.request.rate } = settings;
  const publicUrl =
    settings.publicUrl && readSecureUrl(settings.publicUrl, "publicUrl").href.replace(/\/+$/, "");
  if (!isLoopback(host) && !publicUrl?.startsWith("https:"))
    throw invalidField(
      "host",
      "is not loopback, and the server speaks plain HTTP",
      "Put a proxy with TLS before it, and give that address as --public-url.",
    );
  const provider = providerOf(settings, () => url());
  const meaning = await meaningOf(settings, log, progress);
  const database = await openDatabase(home, databaseUrl, settings.connections);
  if (meaning)
    await database.prepareVectors?.().catch(async (error: unknown) => {
      await database.close();
      throw error;
    });
  const workspaces = new Workspaces(database, meaning);
  const stopping = new AbortController();

  const url = (): string =>
    publicUrl ??
    `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
  const app = createApp({
    workspaces,
    limiter: new Limiter(rate),
    observer: new Observer(log),
    provider,
    url,
    stopping: stopping.signal,
  });
  const server = httpServer(app);
  try {
    await once(server.listen(port, host), "listening");
  } catch (cause) {
    await workspaces.close();
    const problem = `The server cannot listen on port ${port} of ${host} (${systemCode(cause)}).`;
    throw new RookeryError("unreachable", problem, "Choose another with --port or --host.", { cause });
  }

  const stopSweeping = await startSweeping(database, (error) =>
    log("error", "sweep", logFieldsOf(asRookeryError(error))),
  );
  return {
    url: url(),
    port: (server.address() as AddressInfo).port,
    database: databaseUrl === undefined ? "sqlite" : "postgresql",
    isNew: !(await hasMembers(database)),
    async stop() {
      stopping.abort();
      await drain(server);
      await stopSweeping();
      await workspaces.close();
    },
  };
}

/** The model is fetched and checked here, so that no request does either. */
async function meaningOf(settings: Settings, log: Log, progress: Progress): Promise<Meaning | undefined> {
  if (!settings.semantic && settings.model === undefined && settings.endpoint === undefined && !settings.deep)
    return undefined;
  const [{ MODELS }, { modelChoiceOf }] = await Promise.all([
    import("../../features/recall/semantic/models/models.js"),
    import("../../features/recall/semantic/manage.js"),
  ]);
  const choice = modelChoiceOf(
    { absolute: (path) => absolutePath(path, "model") },
    MODELS,
    settings,
    undefined,
  );
  await MODELS.install(choice, progress);
  await MODELS.embedder(choice);
  return {
    models: { ...MODELS, verify: async () => {} },
    choice,
    onFailure: (error) => log("error", "embedding", logFieldsOf(asRookeryError(error))),
  };
}
