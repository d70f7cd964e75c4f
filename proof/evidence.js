// What the checks look at: the text of a request, and the store as the command line shows it.
import assert from "node:assert/strict";

export function assertHolds(text, ...phrases) {
  for (const phrase of phrases) assert.ok(text.includes(phrase), `Missing: ${phrase}`);
}

export function assertLacks(text, phrase) {
  assert.ok(!text.includes(phrase), `There without cause: ${phrase}`);
}

/** The latest memories, whole. `filter` is flags of `rookery list`. */
export async function stored(machine, ...filter) {
  const { items } = JSON.parse(await machine.rookery("list", "--json", ...filter));
  const memories = [];
  for (const item of items)
    memories.push(item.truncated ? JSON.parse(await machine.rookery("get", "--json", item.id)) : item);
  return memories;
}

/** The hand-off of the conversation that began with `request`, of which there must be one. */
export async function handOff(machine, request) {
  const texts = (await stored(machine, "--kind", "handoff")).map(({ text }) => text);
  const found = texts.filter((text) => text.startsWith("Hand-off") && text.includes(request));
  assert.ok(found.length === 1, `${found.length} hand-offs hold "${request}". All:\n${texts.join("\n")}`);
  return found[0];
}
