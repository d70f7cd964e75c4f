import { expect, onTestFinished, test, vi } from "vitest";
import { answer, vectorOf } from "../semantic/endpoint.js";
import { newHome, texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";

const FAR = { endpoint: "https://embeddings.invalid/v1", model: "one" };

/** Answers in the place of every endpoint, and gives all that they were sent. */
function endpoints() {
  const [sent, real] = [[], fetch];
  const spy = vi.spyOn(globalThis, "fetch").mockImplementation(async (url, request) => {
    if (!(url instanceof URL && url.pathname.endsWith("/embeddings"))) return real(url, request);
    const { input } = JSON.parse(request.body as string);
    sent.push(...input);
    return new Response(answer(input.map((text) => vectorOf(text))).body);
  });
  onTestFinished(() => spy.mockRestore());
  return () => sent.join("\n");
}

async function furnished() {
  const place = newHome();
  const [rookery, claude] = [await place.human(), await place.agent("claude")];
  await rookery.remember({ text: "The automobile is red. Its --api-key 9f8Qw7Er6Ty5Ui4O opens it" });
  await rookery.remember({ text: "Zebulon is my physician", private: true });
  await claude.notes.create({ title: "Zebulon", body: "Ask about the physician" });
  await claude.memos.send({ to: "human", subject: "Zebulon", body: "He called" });
  return { ...place, rookery, claude, sent: endpoints() };
}

test("an endpoint elsewhere gets no private or direct record, by any route, and they are found by words", async () => {
  const { rookery, claude, sent } = await furnished();
  expect(await rookery.semantic.on(FAR)).toMatchObject({ embedded: 1, pending: 0, withheld: 3 });
  const { id } = await claude.remember({ text: "The couch is new" });
  await claude.revise(id, { text: "The couch is Zebulon's", visibility: "private", expectVersion: 1 });
  await claude.remember({ text: "Zebulon is my physician too", private: true });

  const found = await rookery.recall({ query: "physician <private>Zebulon</private>" });
  expect(found.warnings).toBeUndefined();
  expect(found.hits.map(({ text }) => text)).toContain("Zebulon is my physician");
  expect(await texts(claude, "car")).toEqual([expect.stringContaining("automobile")]);
  await rookery.rebuild();
  expect(await rookery.semantic.catchUp()).toMatchObject({ pending: 0 });
  expect(await rookery.semantic.status()).toMatchObject({ embedded: 1, pending: 0, withheld: 5 });
  expect(sent()).toContain("automobile");
  expect(sent()).not.toMatch(/Zebulon|9f8Qw/);
});

test("only a human sends them, by name, and to that one endpoint", async () => {
  const { rookery, claude, sent } = await furnished();
  await rookery.semantic.on(FAR);
  await expect(claude.semantic.on({ sendPrivate: true })).rejects.toMatchObject({ code: "forbidden" });
  expect(await rookery.semantic.on({ sendPrivate: true })).toMatchObject({ embedded: 4, pending: 0 });
  expect(sent()).toContain("Zebulon");
  expect(await rookery.semantic.on()).toMatchObject({ sendPrivate: true });
  expect(await rookery.semantic.on({ ...FAR, endpoint: "https://localhost.other.invalid/v1" })).toMatchObject(
    { withheld: 3 },
  );
  expect(await rookery.semantic.on({ ...FAR, endpoint: "http://localhost:11434/v1" })).toMatchObject({
    embedded: 4,
  });
});

test("a server holds them back too", async () => {
  const sent = endpoints();
  const ann = await (await newServer(FAR)).human("ann");
  await ann.rememberMany([
    { text: "Zebulon is my physician", private: true },
    { text: "The automobile is red" },
  ]);
  expect(await texts(ann, "car")).toEqual(["The automobile is red"]);
  expect(await ann.semantic.status()).toMatchObject({ embedded: 1, pending: 0, withheld: 1 });
  expect(sent()).not.toContain("Zebulon");
});
