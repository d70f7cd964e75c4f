// Harnesses that share one memory take turns. Each must start out knowing what the one before it did.
import assert from "node:assert/strict";
import { assertHolds, handOff } from "./evidence.js";

/** They share no subject, so that it is the brief that carries one to the next, and not the prompt hook. */
const WORK = [
  {
    request: "Look into the courier",
    fact: "Parcels leave the depot at 16:40",
    answer: "The courier is booked.",
  },
  {
    request: "Review our typeface",
    fact: "Headings are set in Garamond",
    answer: "The typeface is licensed.",
  },
  { request: "Audit the newsletter", fact: "Mailings go out on Tuesdays", answer: "The newsletter is fine." },
  { request: "Inspect gift vouchers", fact: "Coupons expire after 90 days", answer: "The vouchers add up." },
];

export async function ring(machine, harnesses, report) {
  const turns = [];
  for (const [index, harness] of harnesses.entries()) {
    const { request, fact, answer } = WORK[index];
    const saving = harness.mcp("remember", { text: fact });
    const requests = await harness.turn(request, [...saving, { text: answer }]);
    turns.push(requests);

    await report.check(harness.name, "Rookery's tools are offered", () => {
      const { tools } = requests[saving.length - 1];
      assert.ok(
        tools.some((tool) => /rookery.+remember$/.test(tool)),
        `Offered: ${tools.join(", ")}`,
      );
    });
    await report.check(harness.name, "Its hand-off holds the request and the answer", async () =>
      assertHolds(await handOff(machine, request), answer),
    );
  }
  turns.push(await harnesses[0].turn("Good morning", []));

  for (const [index, { name }] of harnesses.entries()) {
    const { request, fact, answer } = WORK[index];
    const { text } = turns[index + 1][0];
    await report.check(name, "Its fact is in the next one's first request, as its own", () => {
      assertHolds(text, fact);
      assertHolds(
        text.split("\n").find((line) => line.includes(fact)),
        `by ${name}`,
      );
    });
    await report.check(name, "Its hand-off is in the next one's first request", () =>
      assertHolds(text, request, answer),
    );
  }
}
