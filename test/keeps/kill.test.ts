import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git } from "../support/scratch.js";
import { memoriesOf, script, twoMachines } from "./world.js";

const REAL_GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
/** `KILL_EVERY=1` tries every step. */
const EVERY = Number(process.env.KILL_EVERY ?? 31);

/** Numbers each call by a file that only one can create, since some run side by side. */
const KILLING_GIT = `set -C
n=1
until true 2> /dev/null > "$CALLS/$n"; do n=$((n + 1)); done
[ $((2 * n - 1)) = "$STEP" ] && kill -9 $PPID && exit
'${REAL_GIT}' "$@"
status=$?
[ $((2 * n)) = "$STEP" ] && kill -9 $PPID
exit $status`;

test("after a kill before or after any call of git, the next sync succeeds and nothing is lost", async () => {
  const both = (first, last) => `${first}\n\nmiddle\n\n${last}\n`;
  const [a, b] = await twoMachines({ "both.md": both(0, 0) });
  const bin = join(b.folder, "bin");
  script(join(bin, "git"), KILLING_GIT);
  const facts = [];
  let [last, kills] = [0, 0];
  for (let step = Math.ceil(EVERY / 2), killed = true; killed; last = step, step += EVERY) {
    a.write({ [`a${step}.md`]: "a", "both.md": both(step, last) });
    b.write({ [`b${step}.md`]: "b", "both.md": both(last, step) });
    facts.push(`a ${step}`, `b ${step}`);
    await a.scout.remember({ text: facts.at(-2) });
    await b.scout.remember({ text: facts.at(-1) });
    await a.sync();

    const CALLS = mkdtempSync(join(b.folder, "calls-"));
    const env = { ...b.env, PATH: `${bin}:${b.env.PATH}`, CALLS, STEP: String(step) };
    killed = b.cli(["sync", "--as", "scout"], { env }).signal === "SIGKILL";
    kills += Number(killed);
    expect(readdirSync(b.path(".git")).filter((name) => name.startsWith("MERGE_"))).toEqual([]);

    expect(await b.sync()).toMatchObject({ conflicts: [], warnings: [] });
    await a.sync();
    expect(git(b.root, "status", "--porcelain")).toBe("");
    expect(git(a.root, "rev-parse", "HEAD")).toBe(git(b.root, "rev-parse", "HEAD"));
    expect([a.read("both.md"), a.read(`b${step}.md`), b.read(`a${step}.md`)]).toEqual([
      both(step, step),
      "b",
      "a",
    ]);
    for (const { scout } of [a, b]) expect(await memoriesOf(scout)).toEqual(facts.toSorted());
  }
  expect(kills).toBeGreaterThan(50 / EVERY);
}, 900_000);

test("a git that was killed with the sync, half way through a checkout, is recovered from", async () => {
  const [a, b] = await twoMachines({ "a.md": "old\n", "b.md": "old\n" });
  a.write({ "a.md": "new\n", "b.md": "new\n", "c.md": "new\n" });
  await a.sync();
  const bin = join(b.folder, "bin");
  const half = ": > .git/index.lock; echo new > a.md; rm b.md; kill -9 $PPID; exit";
  script(join(bin, "git"), `case "$*" in *--ff-only*) ${half};; esac\nexec '${REAL_GIT}' "$@"`);
  b.write({ "d.md": "new\n" });
  b.cli(["sync", "scout"], { env: { ...b.env, PATH: `${bin}:${b.env.PATH}` } });
  expect(b.has(".git/index.lock")).toBe(true);
  await b.sync();
  expect(a.remote.files().map(a.remote.read)).toEqual(Array(4).fill("new\n"));
});
