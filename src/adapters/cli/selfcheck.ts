import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Service } from "../../app.js";
import { asRookeryError, EXIT_UNHEALTHY } from "../../core/errors.js";
import { oneLine } from "../../core/text.js";
import { VERSION } from "../../core/version.js";
import type { Loaded } from "../../engine/command.js";
import { runningInstallation } from "../../harnesses/setup/installation.js";
import { connect, hasStore } from "../local/connect.js";
import { readBackend } from "../remote/backend.js";

/** Each gives what it saw and what it should have seen. */
type Trial = (service: Service, home: string) => Promise<[seen: unknown, wanted: unknown]>;

const summoned = (service: Service, phrase: string): Promise<string> =>
  service.run("summon", { phrase }).then(
    ({ agent }) => agent.id,
    (error: unknown) => asRookeryError(error).code,
  );
const failing = (checks: readonly { name: string; ok: boolean; detail: string }[]): string =>
  checks.flatMap(({ name, ok, detail }) => (ok ? [] : [`${name}: ${detail}`])).join(" ") || "sound";

const TRIALS: Readonly<Record<string, Trial>> = {
  async [`version ${VERSION}`](_, home) {
    const manifest = join(dirname(runningInstallation(home).cli), "..", "package.json");
    return [(JSON.parse(readFileSync(manifest, "utf8")) as { version: string }).version, VERSION];
  },
  "summon by name": async (service) => [await summoned(service, "Memory Keeper"), "memory-keeper"],
  "summon by need": async (service) => [
    await summoned(service, "research the field of beekeeping"),
    "domain-researcher",
  ],
  "summon nobody": async (service) => [await summoned(service, "help me fix my car"), "not_found"],
  async "memory loop"(service) {
    const found = async (): Promise<string> =>
      (await service.run("recall", { query: "which port is staging on?" })).hits
        .map(({ text }) => text)
        .join();
    await service.run("remember", { text: "Staging listens on 5432", key: "port" });
    const { id } = await service.run("remember", { text: "Staging listens on 6432", key: "port" });
    const current = await found();
    await service.run("forget", { id });
    return [`${current}, then [${await found()}]`, "Staging listens on 6432, then []"];
  },
  async "duplicate advice"(service) {
    await service.run("remember", { text: "Backups run every night" });
    return [
      (await service.run("check", { text: "The backups run every night." })).similar[0]?.relation,
      "duplicate",
    ];
  },
  async "store health"(service, home) {
    const { checks } = await service.run("doctor");
    if (!hasStore(home) || readBackend(home)) return [failing(checks), "sound"];
    const own = connect({ home });
    return [
      failing([...checks, ...(await own.run("store.check").finally(() => own.close())).checks]),
      "sound",
    ];
  },
};

export const selfcheckCommand: Loaded = {
  summary: "Try summoning and memory in a temporary home, and check your store. It leaves nothing behind",
  fields: {},
  async run({ terminal, home }) {
    const scratch = mkdtempSync(join(tmpdir(), "rookery-selfcheck-"));
    const service = connect({ home: scratch });
    const checks = [];
    try {
      for (const [name, trial] of Object.entries(TRIALS)) {
        const [seen, wanted] = await trial(service, home).catch((error: unknown) => [
          asRookeryError(error).message,
          "no error",
        ]);
        checks.push({
          name,
          ok: seen === wanted,
          detail: seen === wanted ? "" : `expected ${String(wanted)}, and got ${String(seen)}`,
        });
      }
    } finally {
      await service.close();
      rmSync(scratch, { recursive: true, force: true });
    }
    const result = { ok: checks.every(({ ok }) => ok), checks };
    await terminal.result(result, (_, paint) =>
      result.checks
        .map(({ name, ok, detail }) =>
          ok ? `${paint("good", "PASS")} ${name}` : `${paint("bad", "FAIL")} ${name}: ${oneLine(detail)}`,
        )
        .join("\n"),
    );
    return result.ok ? undefined : EXIT_UNHEALTHY;
  },
};
