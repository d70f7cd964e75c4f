import { expect, test } from "vitest";
import { connect } from "../support/mcp.js";
import { exported } from "../support/scratch.js";
import { homeWith, idsOf } from "./world.js";

const idIn = (text) => /\b[0-9A-Z]{10}\b/.exec(text)[0];

test("the expert tool does every action, with blanks in the fields that it has no use for", async () => {
  const place = await homeWith();
  const { client, call } = await connect(place, "ann");
  const { tools } = await client.listTools();
  expect(tools.length).toBeLessThanOrEqual(12);
  expect(JSON.stringify(tools).length / 4).toBeLessThan(2000);
  const expert = (action, args = {}) =>
    call("expert", { action, text: "", query: "", personas: [], id: "", ...args });

  for (const personas of [[], [""], "", "[]", null])
    expect(await expert("list", { personas })).toContain("🦉 data-steward: Guards");
  expect(await expert("", { text: "change the schema" })).toMatch(/^You are now 🦉 Data Steward/);
  expect(await expert("summon")).toMatch(/^ERROR invalid_input: "text"/);
  expect(await expert("summon", { text: "data" })).toMatch(/^ERROR ambiguous.*Analyst.*Steward/s);
  expect(await expert("summon", { text: "help me fix my car" })).toMatch(
    /^ERROR not_found.*action new.*"triggers"/s,
  );
  const sections = { context: "A", mission: "B", instructions: "C", guidelines: "D" };
  expect(
    await expert("new", { text: "Mechanic", description: "Mends", triggers: "car, brakes", ...sections }),
  ).toMatch(/^The persona mechanic is in \S+$/);
  expect(
    await expert("learn", {
      text: "Listen",
      triggers: ["noise"],
      worked: "A test drive",
      mistake: "",
      everyone: false,
      persona: "mechanic",
    }),
  ).not.toContain("ERROR");
  expect(await expert("summon", { text: "help me fix my car" })).toMatch(/Mechanic.*A test drive/s);

  const convened = await expert("convene", { text: "Keep the van?", personas: ["mechanic", "data-analyst"] });
  expect(convened).toMatch(/Missing perspectives.*Member mechanic.*Member data-analyst.*1\. Frame/s);
  const id = idIn(convened);
  await expert("summon", { text: "mechanic" });
  await expert("add", { id, kind: "position", text: "It is sound", persona: "", tradeOffs: "" });
  await expert("add", { id, kind: "option", text: "Keep it", tradeOffs: "Cheap, but slow" });
  expect(await call("get", { id })).toMatch(/position of mechanic.*It is sound.*option 1/s);
  expect(await expert("decide", { id, text: "1", reason: "Money" })).toMatch(/^ERROR forbidden/);
  expect(await expert("decide", { id, text: 1, reason: "Money", userChose: true })).toContain("is decided");
});

test("a summoned persona is noted on what its conversation saves, and gives no rights", async () => {
  const place = await homeWith();
  const hidden = await (await place.agent("data-steward")).remember({
    text: "The schema is hidden",
    private: true,
  });
  const { call } = await connect(place, "ann");
  const [one, two] = [{ threadId: "one" }, { threadId: "two" }];
  const noted = async (meta, text) => {
    const { id, ...memory } = await place.owner.get(idIn(await call("remember", { text }, meta)));
    const { actor, source } = (await exported(place.owner)).findLast((event) =>
      JSON.stringify(event).includes(id),
    );
    expect([actor.id, source?.persona]).toEqual(["ann", memory["persona"]]);
    return source?.persona;
  };
  expect(await call("expert", { text: "data-steward" }, one)).not.toContain("hidden");
  expect(await call("get", { id: hidden.id }, one)).toMatch(/^ERROR not_found/);
  await call("expert", { text: "nobody at all" }, one);
  expect([await noted(one, "Apples"), await noted(two, "Bricks"), await noted(undefined, "Clouds")]).toEqual([
    "data-steward",
    undefined,
    undefined,
  ]);
  await call("expert", { action: "learn", text: "Expand", triggers: "rename", worked: "Add first" }, one);
  expect((await place.owner.summon("data-steward")).patterns).toMatchObject([{ tier: "persona" }]);

  await call("expert", { text: "data-analyst" }, two);
  await call("expert", { text: "conductor" }, one);
  expect([await noted(one, "Drums"), await noted(two, "Eels")]).toEqual([undefined, "data-analyst"]);
  await call("expert", { action: "convene", text: "Change the schema?" }, two);
  expect(await noted(two, "Ferns")).toBeUndefined();
});

test("summon and convene are prompts too", async () => {
  const { client, call } = await connect(await homeWith(), "ann");
  const prompt = async (name, args) =>
    (await client.getPrompt({ name, arguments: args })).messages[0].content["text"];
  expect(await prompt("summon", { who: "", task: "" })).toMatch(/^You are now 🎼 conductor/);
  expect(await prompt("summon", { who: "schema", task: "Drop a column" })).toMatch(
    /Data Steward.*My task: Drop a column$/s,
  );
  expect(await call("get", { id: idIn(await call("remember", { text: "Apples" })) })).toContain(
    "data-steward",
  );
  expect(await prompt("convene", { question: "Shorten retention?", personas: "" })).toContain(
    "Member domain-researcher",
  );
  expect(await prompt("convene", { question: "Why?", personas: "data-steward, Data Analyst" })).toContain(
    "Member data-analyst",
  );
  await expect(prompt("summon", { who: "data" })).rejects.toThrow(/ambiguous/);
  await expect(prompt("convene", {})).rejects.toThrow(/"question"/);
});

test("the revise tool does every action, with blanks in the fields that it has no use for", async () => {
  const place = await homeWith();
  const { call } = await connect(place, "ann");
  const ann = await place.agent("ann");
  const ids = [];
  for (const text of ["Apples", "Bricks", "Clouds"]) ids.push((await ann.remember({ text })).id);
  const [a, b, c] = ids;
  const revise = async (action, id, args = {}) => {
    const answer = await call("revise", { action, id, expectVersion: 0, text: "", pin: false, ...args });
    expect([action, answer]).toEqual([action, expect.not.stringMatching(/^ERROR/)]);
    return answer;
  };
  const statuses = async () => (await Promise.all(ids.map((id) => ann.get(id)))).map(({ status }) => status);

  await revise("", a, { expectVersion: 1, pin: true });
  await revise("revise", a, { expectVersion: 2, text: "Pears" });
  expect(await ann.get(a)).toMatchObject({ text: "Pears", version: 3 });
  await revise("reconfirm", a, { text: "Saw the crate" });
  expect(await ann.get(a)).toMatchObject({ text: "Pears", source: expect.stringContaining("Saw the crate") });
  await revise("link", `${a},${b}`);
  await revise("reinforce", `${a}, ${c}`);
  expect(await revise("links", a)).toMatch(/Bricks.*linked.*Clouds.*recalled together/s);
  await revise("unlink", [a, b]);
  expect(idsOf((await ann.links(a)).items)).toEqual([c]);
  expect((await revise("forget", `${b},${c}`)).match(/forgotten/g)).toHaveLength(2);
  await revise("unforget", b);
  expect(await statuses()).toEqual(["current", "current", "forgotten"]);
  await revise("merge", `${a},${b}`, { text: "Pears on bricks" });
  expect([await statuses(), (await ann.get(a))["text"]]).toEqual([
    ["current", "superseded", "forgotten"],
    "Pears on bricks",
  ]);
  expect(await call("revise", { action: "merge", id: a })).toMatch(/^ERROR invalid_input: "id" /);
});
