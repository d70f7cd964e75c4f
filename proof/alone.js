// What Rookery does for one harness by itself, in a repository that has project memory and a long past.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { open } from "../dist/index.js";
import { assertHolds, assertLacks, handOff, stored } from "./evidence.js";

const STATE = "The basket page is half migrated";
const NEXT = "Wire up the wishlist button";
const OLD_FACT = "The zeppelin invoice exporter needs the quartz certificate";
const LESSON = "Finance must sign off on any new rounding";
const FILE = "src/prices.js";

export async function alone(machine, harness, report) {
  const trial = { machine, harness, check: (title, verify) => report.check(harness.name, title, verify) };
  await furnish(machine);
  // Talk comes first: once Rookery has asked for an update, it keeps quiet for a while anyway.
  await talk(trial);
  await edit(trial);
  await shell(trial);
  const title = "The brief comes back after compaction";
  if (harness.compactingTurn) await trial.check(title, () => compact(trial));
  else report.note(harness.name, title, "no event");
}

async function furnish({ home, repository, write, rookery }) {
  // Left uncommitted: a repository that was already changed is no reason to ask for an update.
  write(join(repository, FILE), "round(2)\n");
  await rookery("project", "on");
  write(join(repository, ".rookery/memory/STATE.md"), `# State\n\n${STATE}\n`);
  write(join(repository, ".rookery/memory/NEXT.md"), `# Next\n\n${NEXT}\n`);
  await rookery("remember", OLD_FACT);
  await rookery("remember", LESSON, "--kind", "lesson", "--file", FILE);

  const library = await open({ home: join(home, ".rookery"), cwd: repository });
  const newer = Array.from({ length: 400 }, (_, n) => ({ text: `Shelf ${n} holds article ${7000 + n}` }));
  await library.rememberMany(newer).finally(() => library.close());
}

async function talk({ harness, check }) {
  const requests = await harness.lastingTurn(
    "Which certificate does the zeppelin invoice exporter need?",
    [],
  );
  const { text } = requests[0];
  await check("STATE and NEXT are in the first request", () => assertHolds(text, STATE, NEXT));
  await check("The skill is offered", () => assertHolds(text, "rookery-memory"));
  await check("An old memory comes with a prompt about it", () => assertHolds(text, OLD_FACT));
  await check("Talk alone asks for no update", () => assert.equal(requests.length, 1));
}

async function edit({ machine, harness, check }) {
  const request = "Make it three digits";
  const steps = [...harness.edit(FILE, "round(2)", "round(3)"), { text: "It has three digits now." }];
  const requests = await harness.lastingTurn(request, steps);
  const [first, edited, asked] = [requests[0], requests[steps.length - 1], requests[steps.length]];

  await check("An old memory stays out of other prompts", () => assertLacks(first.text, OLD_FACT));
  await check("A file's lesson comes with its edit", () => {
    assertLacks(first.text, LESSON);
    assertHolds(edited.text, "Saved about", LESSON);
  });
  await check("An edit asks once to update STATE and NEXT", () => {
    assertHolds(readFileSync(join(machine.repository, FILE), "utf8"), "round(3)");
    const more = requests.length - steps.length;
    assert.ok(more === 1, `The model was asked for ${more} more steps`);
    for (const page of ["STATE.md", "NEXT.md"])
      assert.ok(asked.text.split(page).length > edited.text.split(page).length, `It does not name ${page}`);
  });
  await check("The hand-off still holds the user's request after that", async () =>
    assertHolds(await handOff(machine, request), FILE),
  );
}

function shell({ machine, harness, check }) {
  return check("The command line in its shell acts as its agent", async () => {
    await harness.shellTurn("Jot that down", [harness.shell("rookery remember 'Returns are free in May'")]);
    const memory = (await stored(machine)).find(({ text }) => text === "Returns are free in May");
    assert.deepEqual(memory?.author, { kind: "agent", id: harness.name });
  });
}

/** NEXT changes unseen just before the compaction, so that only a new brief can hold its new text. */
async function compact({ machine, harness }) {
  const later = "Translate the imprint into Welsh";
  machine.write(join(machine.repository, "draft.md"), `# Next\n\n${later}\n`);
  const requests = await harness.compactingTurn(
    "Carry on",
    harness.shell("cp draft.md .rookery/memory/NEXT.md"),
  );
  assertLacks(requests[0].text, later);
  assertHolds(requests.at(-1).text, STATE, later);
}
