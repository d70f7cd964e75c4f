import { createInterface } from "node:readline";
import type { Service } from "../../app.js";
import { asRookeryError, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { oneLine } from "../../core/text.js";
import type { Loaded } from "../../engine/command.js";
import { runUnchecked } from "../../engine/unchecked.js";
import type { Finding } from "./finding.js";
import { scan } from "./scan.js";
import { showFinding } from "./text.js";

/** Findings whose memories a person may find true as they are. */
const MAY_HOLD = ["conflict", "unused"];

export const reviewCommand: Loaded = {
  summary: "Go through what scan finds on a terminal, and settle each finding or skip it",
  fields: scan.fields,
  async run({ input, terminal, connect }) {
    if (!terminal.canAsk)
      throw new RookeryError(
        "invalid_input",
        "A review needs a terminal.",
        "`rookery scan` gives the same findings, each with its command.",
      );
    const service = connect();
    const { findings, omitted } = await runUnchecked(service, "scan", { limit: LIMITS.scan.most, ...input });
    const prompt = createInterface({ input: process.stdin, output: process.stderr });
    // An iterator keeps what was typed ahead, and ends with the input.
    const answers = prompt.on("SIGINT", () => prompt.close())[Symbol.asyncIterator]();
    let settled = 0;
    try {
      for (const [index, finding] of findings.entries()) {
        await terminal.result(
          finding,
          (one, paint) => `\n${index + 1} of ${findings.length}, ${showFinding(one, paint)}`,
        );
        await terminal.write(`${questionOn(finding)}, [q]uit\n`);
        const answer = String((await answers.next()).value ?? "q")
          .trim()
          .toLowerCase()[0];
        if (answer === "q") break;
        try {
          // Where a harness's shell asks for a confirmation, this answer on the terminal is one.
          terminal.saidYes = true;
          if (await settle(service, finding, answer)) settled += 1;
        } catch (error) {
          // An earlier answer may have changed one of its records.
          await terminal.write(`${oneLine(asRookeryError(error).message)}\n`);
        }
      }
    } finally {
      prompt.close();
    }
    await terminal.write(`Settled ${settled} of ${findings.length + omitted}.\n`);
    return undefined;
  },
};

function questionOn({ kind }: Finding): string {
  if (kind === "proposal") return "Accept it? [y]es, [n]o and drop it, [S]kip";
  return `Run it? [y]es, [N]o${MAY_HOLD.includes(kind) ? ", [k]eep as true" : ""}`;
}

async function settle(
  service: Service,
  { kind, records, remedy }: Finding,
  answer: string | undefined,
): Promise<boolean> {
  if (answer === "y") await runUnchecked(service, remedy.operation, remedy.input);
  else if (answer === "n" && kind === "proposal")
    await runUnchecked(service, "proposal.reject", remedy.input);
  else if (answer === "k" && MAY_HOLD.includes(kind))
    for (const { id } of records) await service.run("reconfirm", { id });
  else return false;
  return true;
}
