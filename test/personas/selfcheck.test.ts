import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { installAt, machine } from "../harnesses/setup/machine.js";

function user() {
  const made = machine(["claude"]);
  delete made.env.ROOKERY_HOME;
  mkdirSync((made.env.TMPDIR = made.path("tmp")));
  return made;
}
const failed = ({ checks }) => checks.filter(({ ok }) => !ok).map(({ name }) => name);

test("it passes, and makes no home", () => {
  const { run, path } = user();
  const { status, stdout } = run(["selfcheck"]);
  expect(
    stdout
      .replace(/ [\d.]+\n/, "\n")
      .trim()
      .split("\n"),
  ).toEqual(
    [
      "version",
      "summon by name",
      "summon by need",
      "summon nobody",
      "memory loop",
      "duplicate advice",
      "store health",
    ].map((name) => `PASS ${name}`),
  );
  expect([status, existsSync(path(".rookery")), readdirSync(path("tmp"))]).toEqual([0, false, []]);
});

test("it leaves a home as it was, but for a note of any damage", () => {
  const { run, json, path, snapshot, env } = user();
  run(["remember", "Staging listens on 80"]);
  env.CLAUDECODE = "1";
  const [file, before] = [path(".rookery/rookery.db"), snapshot()];
  expect(json(["selfcheck"])).toMatchObject({ exit: 0, ok: true });
  expect(snapshot()).toEqual(before);

  const sound = readFileSync(file);
  writeFileSync(file, sound.fill(7, sound.length / 2));
  const [damaged, result] = [snapshot(), json(["selfcheck"])];
  expect([result.exit, failed(result)]).toEqual([6, ["store health"]]);
  expect(snapshot()).toEqual({ ...damaged, ".rookery/needs-repair": expect.anything() });
});

test("it fails for a build that is not its package's version", () => {
  const { run, folder } = user();
  const cli = installAt(join(folder, "package"));
  writeFileSync(join(folder, "package/package.json"), '{"version": "99.0.0"}');
  expect(run(["selfcheck"], { cli })).toMatchObject({
    status: 6,
    stdout: expect.stringMatching(/^FAIL version.*99\.0\.0/),
  });
});
