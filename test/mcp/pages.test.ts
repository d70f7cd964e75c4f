import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../support/mcp.js";
import { newProject } from "../support/project.js";
import { git, newHome, repository } from "../support/scratch.js";

async function agentIn(place, id) {
  const { call } = await connect(place, id, { cwd: place.root });
  return { call, page: (args = {}) => call("page", args) };
}

const versionIn = (shown) => Number(/^\S+, version (\d+),/.exec(shown)[1]);
const textIn = (shown) => `${shown.slice(shown.indexOf("\n") + 1)}\n`;

test("project memory is switched on and off, and the files stay", async () => {
  const place = newHome();
  const root = repository(join(place.folder, "shop"));
  const { page, call } = await agentIn({ ...place, root }, "ann");
  const kiln = { name: "kiln", text: "# Kiln\n\nThe kiln fires at dawn.\n" };
  expect(await page()).toMatch(/^Project memory is off for shop/);
  expect(await page(kiln)).toMatch(/^ERROR wrong_state: Project memory is off/);
  expect(existsSync(join(root, ".rookery"))).toBe(false);

  expect(await page({ memory: "on" })).toMatch(/^Project memory is on for shop.*Created .*STATE\.md/s);
  await page(kiln);
  expect(await page()).toMatch(/^Pages: .*kiln\.md v1/m);
  expect(await call("brief")).toContain("kiln.md");
  expect(git(root, "status", "--porcelain")).toBe("");

  expect(await page({ memory: "off" })).toMatch(/^Project memory is off for shop/);
  expect(await page({ ...kiln, text: "Gone", expectVersion: 1 })).toMatch(/^ERROR wrong_state/);
  expect(await call("recall", { query: "dawn" })).toMatch(/^Nothing found/);
  expect(await call("brief")).not.toContain("kiln.md");
  expect(readFileSync(join(root, ".rookery/memory/kiln.md"), "utf8")).toBe(kiln.text);

  expect(await page({ memory: "on" })).not.toContain("Created");
  expect(await call("recall", { query: "dawn" })).toContain("fires at dawn");
});

test("two agents cannot overwrite each other, and the one refused can merge", async () => {
  const place = await newProject();
  const agents = await Promise.all(["ann", "bob"].map((id) => agentIn(place, id)));
  const texts = ["1. Glaze the jugs\n", "1. Order more clay\n"];
  const shown = await agents[0].page({ name: "NEXT" });
  expect([versionIn(shown), textIn(shown)]).toEqual([1, place.read("NEXT.md")]);

  const answers = await Promise.all(
    agents.map(({ page }, n) => page({ name: "NEXT", text: texts[n], expectVersion: 1 })),
  );
  expect(answers.toSorted()).toEqual([
    expect.stringMatching(/^ERROR stale_version: .*Read it again.*expected version 2/),
    "NEXT.md is at version 2.",
  ]);
  const won = answers.findIndex((answer) => !answer.startsWith("ERROR"));
  const { page } = agents[1 - won];
  expect(await page({ name: "NEXT", text: "No version" })).toMatch(/^ERROR stale_version/);
  expect(place.read("NEXT.md")).toBe(texts[won]);

  const again = await page({ name: "next.md" });
  expect(again).toContain(`written by ${["ann", "bob"][won]}`);
  await page({ name: "NEXT", text: textIn(again) + texts[1 - won], expectVersion: String(versionIn(again)) });
  expect(place.read("NEXT.md")).toBe(texts[won] + texts[1 - won]);
  expect(textIn(await page({ name: "NEXT", version: 1 }))).toBe(textIn(shown));
});

test("an edit by hand between a read and a write is not lost", async () => {
  const place = await newProject();
  const { page } = await agentIn(place, "ann");
  const expectVersion = versionIn(await page({ name: "STATE" }));
  place.write("STATE.md", "The wheel is broken.\n");
  expect(await page({ name: "STATE", text: "All is well.", expectVersion })).toMatch(/^ERROR stale_version/);
  expect(place.read("STATE.md")).toBe("The wheel is broken.\n");

  const again = await page({ name: "STATE" });
  expect(again).toMatch(/edited in the file.*\nThe wheel is broken\.$/);
  await page({ name: "STATE", text: "The wheel is mended.", expectVersion: versionIn(again) });
  expect(place.read("STATE.md")).toBe("The wheel is mended.\n");
});

test("a new page gets one line in INDEX, and another agent recalls it as it is now", async () => {
  const place = await newProject();
  const [ann, bob] = await Promise.all(["ann", "bob"].map((id) => agentIn(place, id)));
  const name = "topics/billing";
  const billing = (day) => `# Billing\n\n## Invoices\n\nInvoices go out on ${day}.\n`;
  expect(await ann.page({ name, text: billing("paper") })).toBe("topics/billing.md is at version 1.");
  expect(await bob.page({ name, text: billing("Sunday") })).toMatch(/^ERROR stale_version/);
  expect(await bob.call("recall", { query: "when do invoices go out?" })).toMatch(
    /^\[\w+\] section of topics\/billing\.md by ann.*on paper/s,
  );

  await ann.page({ name, text: billing("Friday"), expectVersion: 1 });
  expect(await bob.call("recall", { query: "invoices" })).toContain("on Friday");
  expect(await bob.call("recall", { query: "paper" })).toMatch(/^Nothing found/);
  const index = (await bob.page({ name: "INDEX" })).split("\n");
  expect(index.filter((line) => line.includes("topics/billing.md"))).toEqual([
    expect.stringMatching(/load when/i),
  ]);
});

test("a name that leads out of the folder is refused, for reading too", async () => {
  const place = await newProject({ "README.md": "Not a page.\n" });
  const { page } = await agentIn(place, "ann");
  const files = () => readdirSync(place.root, { recursive: true });
  const before = files();
  for (const name of ["../x", "topics/../../x", "..\\x", "../../README.md", join(place.root, "x.md")]) {
    for (const args of [{ name, text: "Out" }, { name }])
      expect([args, await page(args)]).toEqual([args, expect.stringMatching(/^ERROR invalid_input: "name"/)]);
  }
  expect(files()).toEqual(before);
  expect(readFileSync(join(place.root, "README.md"), "utf8")).toBe("Not a page.\n");
});

test("a misnamed field is an error, never a read that passes for a write", async () => {
  const place = await newProject();
  const { page } = await agentIn(place, "ann");
  const before = place.read("STATE.md");
  expect(await page({ name: "STATE", content: "New", expectVersion: 1 })).toMatch(
    /^ERROR invalid_input: .*"content".*\btext\b/,
  );
  expect(await page({ page: "STATE" })).toMatch(/^ERROR invalid_input: .*"page"/);
  expect(await page({ text: "New" })).toMatch(/^ERROR invalid_input: .*"name"/);
  expect(await page({ memory: "maybe" })).toMatch(/^ERROR invalid_input: "memory"/);
  // Some models fill in every field, with blanks for those they do not mean.
  expect(textIn(await page({ name: "STATE", text: "", expectVersion: null, memory: "" }))).toBe(before);
  expect(place.read("STATE.md")).toBe(before);
});

test("switching on and writing in one call is refused, so that the text is not dropped unseen", async () => {
  const place = await newProject();
  const { page } = await agentIn(place, "ann");
  expect(await page({ memory: "on", name: "kiln", text: "Hot" })).toMatch(/^ERROR invalid_input: "memory"/);
});
