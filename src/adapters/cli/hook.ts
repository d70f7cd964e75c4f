import { invalidField } from "../../core/errors.js";
import type { Loaded } from "../../engine/command.js";
import { phrase, required } from "../../engine/fields.js";
import type { HookHost } from "../../harnesses/hook/host.js";
import { readPayload } from "../../harnesses/hook/input.js";
import { runHook } from "../../harnesses/hook/run.js";
import { HARNESS_NAMES, harnessNamed } from "../../harnesses/list.js";
import { stopGit } from "../../machine/git.js";
import { writeOutput } from "./output.js";

export const hookCommand: Loaded = {
  summary: "Answer a harness's hook event, read from standard input. `setup` registers this",
  fields: { harness: required(phrase(`One of ${HARNESS_NAMES.join(", ")}`)) },
  async run({ input, home, agent, connect }) {
    const harness = harnessNamed(typeof input.harness === "string" ? input.harness : "");
    if (!harness)
      throw invalidField("harness", "names no harness", `It must be one of ${HARNESS_NAMES.join(", ")}.`);
    const host: HookHost = {
      harness,
      home,
      agent,
      connect: (options) => connect(options, "register"),
      // The harness started this process for the event, and its patience counts from then.
      elapsedMs: () => process.uptime() * 1000,
      env: process.env,
      cwd: () => process.cwd(),
      harnessPid: process.ppid,
      cli: process.argv[1]!,
    };
    const { stdout, stderr, exit = 0 } = await runHook(host, readPayload());
    await writeOutput(stdout);
    if (stderr !== undefined) await new Promise((resolve) => process.stderr.write(stderr, resolve));
    // Work that missed the deadline, or input that never ends, must not keep the process alive.
    stopGit();
    return process.exit(exit);
  },
};
