import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { talk } from "../harnesses/hook/talk.js";
import { put } from "../support/project.js";
import { git, newHome, repository } from "../support/scratch.js";

const CODE = Array.from({ length: 20 }, (_, n) => `export const rate${n} = ${n};\n`).join("");

async function anchored() {
  const place = newHome();
  const root = repository(join(place.folder, "shop"));
  put(root, { "src/tax [eu].ts": CODE });
  git(root, "add", ".");
  git(root, "commit", "-m", "Add tax");
  const rookery = await place.human({ cwd: join(root, "src") });
  const { id } = await rookery.remember({
    text: "Invoice rounding happens per line",
    files: ["tax [eu].ts"],
  });
  const hit = async (reader = rookery, options = {}) => {
    const [{ stale, why }] = (await reader.recall({ query: "rounding", ...options })).hits;
    return [stale, why.replace(/^matched rounding(; )?/, "")];
  };
  return { ...place, root, rookery, id, hit };
}

const edit = (root, name = "src/tax [eu].ts") => put(root, { [name]: `${CODE}// more\n` });
const move = (root, from = "src/tax [eu].ts", to = "src/vat.ts") => git(root, "mv", from, to);
const commit = (root) => git(root, "commit", "-am", "Change");

test.each([
  ["saved again unchanged", (root) => put(root, { "src/tax [eu].ts": CODE }), undefined, ""],
  ["edited", edit, true, "stale: src/tax [eu].ts has changed"],
  ["deleted", (root) => rmSync(join(root, "src/tax [eu].ts")), true, "stale: src/tax [eu].ts is gone"],
  [
    "moved by hand",
    (root) => renameSync(join(root, "src/tax [eu].ts"), join(root, "vat.ts")),
    undefined,
    "src/tax [eu].ts is now vat.ts",
  ],
  ["moved with git", move, undefined, "src/tax [eu].ts is now src/vat.ts"],
  [
    "moved twice in commits, and edited",
    (root) => [
      move(root),
      commit(root),
      move(root, "src/vat.ts", "tax.ts"),
      edit(root, "tax.ts"),
      commit(root),
    ],
    true,
    "stale: src/tax [eu].ts is now tax.ts and has changed",
  ],
])("a memory whose file was %s says so, until it is reconfirmed", async (_, change, stale, remark) => {
  const { root, rookery, id, hit } = await anchored();
  change(root);
  expect(await hit()).toEqual([stale, remark]);
  expect((await rookery.scan()).counts).toEqual(remark ? { "changed-file": 1 } : {});
  expect((await rookery.brief()).text.includes("stale")).toBe(!!stale);
  await rookery.reconfirm(id);
  expect(await hit()).toEqual([undefined, ""]);
});

test("reconfirming anchors the moved file, whose next change is seen", async () => {
  const { root, rookery, id, hit } = await anchored();
  move(root);
  await rookery.reconfirm(id);
  edit(root, "src/vat.ts");
  expect((await rookery.about(["vat.ts"])).items).toMatchObject([{ id, stale: true }]);
  expect(await hit()).toEqual([true, "stale: src/vat.ts has changed"]);
});

test("from another project, its files are neither judged nor dropped", async () => {
  const { folder, human, id, hit, rookery } = await anchored();
  const elsewhere = await human({ cwd: repository(join(folder, "blog")) });
  expect(await hit(elsewhere, { allProjects: true })).toEqual([undefined, ""]);
  expect((await elsewhere.reconfirm(id)).warnings).toEqual([
    expect.stringContaining("cannot be checked from here"),
  ]);
  expect((await rookery.get(id)).files).toHaveLength(1);
});

test("the hooks mark a stale memory, and the brief keeps its budget", async () => {
  const place = await anchored();
  edit(place.root);
  expect(talk(place).prompt("How does invoice rounding work?")).toMatch(/stale.*: Invoice rounding/);
  expect(place.cli(["about", "src/tax [eu].ts"], { cwd: place.root }).stdout).toContain("stale");
  const claude = talk(place, { cwd: place.root });
  claude.start();
  await place.rookery.remember({ text: "Rates are whole", files: ["tax [eu].ts"] });
  put(place.root, { "src/tax [eu].ts": "" });
  expect(claude.edit("src/tax [eu].ts")).toMatch(/stale.*: Rates are whole/);
  for (const budget of [70, 80, 90])
    expect((await place.rookery.brief({ budget })).tokens).toBeLessThanOrEqual(budget);
});
