// The part of the proof that runs inside the network namespace. main.js starts it.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { alone } from "./alone.js";
import { HARNESSES } from "./harnesses.js";
import { requireLoopbackOnly } from "./isolation.js";
import { newMachine } from "./machine.js";
import { startModel } from "./model.js";
import { newReport } from "./report.js";
import { ring } from "./ring.js";
import { together } from "./together.js";

requireLoopbackOnly();
// Leaving through `exit` is what stops the harnesses.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

const [harnessBin, ...names] = process.argv.slice(2);
const folder = realpathSync(mkdtempSync(join(tmpdir(), "rookery-proof-")));
const model = await startModel(join(folder, "requests.jsonl"));
const report = newReport(names);

async function setUp(machine, name) {
  const runner = HARNESSES[name].runner(machine, model);
  runner.configure();
  await machine.rookery("setup", name, "--yes");
  return { name, lastingTurn: runner.turn, shellTurn: runner.turn, ...runner };
}

try {
  for (const name of names) {
    const machine = await newMachine(join(folder, name), harnessBin);
    const said = (await machine.run(name, ["--version"])).trim();
    const version = said.match(/\d+\.\d+\.\d+\S*/)?.[0] ?? said;
    console.log(`Running ${name} ${version}`);
    report.note(name, "Version", version);
    const harness = await setUp(machine, name);
    await alone(machine, harness, report);
    await together(machine, harness, report);
  }
  console.log(`Passing work along: ${[...names, names[0]].join(", then ")}`);
  const machine = await newMachine(join(folder, "ring"), harnessBin);
  const harnesses = [];
  for (const name of names) harnesses.push(await setUp(machine, name));
  await ring(machine, harnesses, report);
} catch (error) {
  report.failures.push(`The proof stopped early: ${error.message}`);
} finally {
  model.close();
}

console.log(`\n${report.table()}`);
if (report.failures.length === 0) rmSync(folder, { recursive: true, force: true });
else {
  console.error(
    `\n${report.failures.join("\n\n")}\n\nThe homes and the model's requests are kept in ${folder}`,
  );
  process.exitCode = 1;
}
