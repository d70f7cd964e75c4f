// What one harness is told of other agents, and whether its server, shell and hooks count as one worker.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { assertHolds, assertLacks } from "./evidence.js";

const SUBJECT = "The courier changed its label format";
const [THEIRS, MINE] = ["src/labels.js", "src/parcels.js"];
const [THEIR_REASON, MY_REASON] = ["redrawing the barcode", "weighing in grams"];
/** These name their conversation to the server and the shell. The others are told apart by worktree. */
const NAME_CONVERSATIONS = ["claude", "codex"];

export async function together(machine, harness, report) {
  const check = (title, verify) => report.check(harness.name, title, verify);
  for (const file of [THEIRS, MINE]) machine.write(join(machine.repository, file), "before\n");
  await machine.rookery("memo", "send", harness.name, "--subject", SUBJECT, "--body", "It is A6 now.");
  await machine.rookery("reserve", THEIRS, "--reason", THEIR_REASON);

  const reserveByShell = harness.shell(`rookery reserve ${MINE} --reason '${MY_REASON}'`);
  const requests = await harness.shellTurn("Update the parcels", [
    ...harness.mcp("reserve", { paths: [MINE], reason: MY_REASON }),
    reserveByShell,
    ...harness.edit(MINE, "before", "after"),
    ...harness.edit(THEIRS, "before", "after"),
  ]);
  const { text } = requests.at(-1);
  await check("The inbox is in the first request", () => assertHolds(requests[0].text, SUBJECT));
  await check("An edit of a reserved file is warned of, and goes through", () => {
    assertHolds(text, THEIR_REASON);
    assert.equal(readFileSync(join(machine.repository, THEIRS), "utf8").trim(), "after");
  });
  await check("Its server, shell and hooks are one worker", () => {
    assertHolds(text, "is active until", "at version 2");
    assertLacks(text, `${MINE} (${MY_REASON})`);
  });

  const title = "Its next conversation is another worker";
  if (!NAME_CONVERSATIONS.includes(harness.name)) return report.note(harness.name, title, "no id");
  return check(title, async () => {
    const later = await harness.shellTurn("Look at the parcels", [reserveByShell]);
    assertHolds(later.at(-1).text, `${harness.name} in another conversation`);
  });
}
