import { defined } from "../../core/objects.js";
import type { Loaded } from "../../engine/command.js";
import { parseInput } from "../../engine/input.js";
import { databaseUrlOf, SERVE_FIELDS } from "../http/settings.js";
import { stopSignal } from "./stop-signal.js";

export const serveCommand: Loaded = {
  summary: "Run a team's server until it is stopped. Its log goes to standard error",
  fields: SERVE_FIELDS,
  async run({ input, terminal, home }) {
    const settings = parseInput(SERVE_FIELDS, input);
    const [{ startServer }, { logTo }] = await Promise.all([
      import("../http/start.js"),
      import("../http/observe.js"),
    ]);
    // A reader of the log that goes away must not take the server with it.
    process.stderr.on("error", () => {});
    const log = logTo((line) => process.stderr.write(line));
    const databaseUrl = databaseUrlOf(settings.databaseUrl);
    const running = await startServer(home, { ...settings, databaseUrl }, log, terminal.progress);
    const stopped = stopSignal();
    const { url, port, database, isNew } = running;
    const where = databaseUrl === undefined ? "home" : "database URL";
    const nextStep = isNew
      ? `Nobody has a token yet. For an admin's, run \`rookery token create --workspace NAME --member YOU\` here, with the same ${where}.`
      : undefined;
    try {
      await terminal.result(defined({ url, port, database, nextStep }), () =>
        [
          `Serving at ${url}, on ${database === "sqlite" ? "SQLite" : "PostgreSQL"}.`,
          `The viewer is at ${url}/ui/`,
          nextStep,
        ]
          .filter(Boolean)
          .join("\n"),
      );
      log("info", "started", { url, database });
      log("info", "stopping", { signal: await stopped });
    } finally {
      await running.stop();
    }
    return undefined;
  },
};
