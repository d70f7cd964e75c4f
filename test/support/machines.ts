import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { put } from "./project.js";
import { cleanEnv, exported, git, newHome, repository, scratch } from "./scratch.js";

// Each of these saves a process or a dozen files in every sync.
Object.assign(process.env, {
  EMAIL: "test@example.invalid",
  GIT_TEMPLATE_DIR: "",
  GIT_CONFIG_COUNT: "2",
  GIT_CONFIG_KEY_0: "maintenance.auto",
  GIT_CONFIG_VALUE_0: "false",
  GIT_CONFIG_KEY_1: "init.defaultBranch",
  GIT_CONFIG_VALUE_1: "main",
});

export const DAY = 86_400_000;

export function newRemote() {
  const path = join(scratch(), "keep.git");
  mkdirSync(path);
  git(path, "init", "--bare", "--template=", "--initial-branch=main");
  appendFileSync(join(path, "config"), "[receive]\nautogc = false\n");
  return {
    path,
    tip: () => git(path, "rev-parse", "main"),
    /** Every object that was ever pushed, reachable or not. */
    everything: () =>
      execFileSync("git", ["cat-file", "--batch-all-objects", "--batch"], {
        cwd: path,
        env: cleanEnv(),
        maxBuffer: 1e8,
      }).toString(),
    async away(work) {
      renameSync(path, `${path}.away`);
      await work().finally(() => renameSync(`${path}.away`, path));
    },
    /** Pushes files as someone with a plain clone would. */
    change(edit) {
      const clone = scratch();
      git(clone, "clone", path, ".");
      if (typeof edit === "function") edit(clone);
      else put(clone, edit);
      git(clone, "add", "--all");
      git(clone, "commit", "-m", "By hand");
      git(clone, "push");
    },
  };
}

export function newShop() {
  return repository(join(scratch(), "shop"), "Start the shop");
}

export function cloneOf(project, folder) {
  const root = join(folder, "shop");
  git(folder, "clone", project, root);
  // A clone of a folder is known by that folder, which another machine could not see.
  git(root, "remote", "remove", "origin");
  return root;
}

/** A home with a keep on `remote`, a clock that is `skew` off, and its own clone of `project`. */
export async function machine(remote, { project = "", skew = 0, shared = false } = {}) {
  const place = newHome();
  const root = project ? cloneOf(project, place.folder) : undefined;
  const time = { skew };
  const options = { cwd: root, clock: () => new Date(Date.now() + time.skew) };
  const rookery = await place.human(options);
  const keep = remote && (await rookery.keeps.init({ remote: remote.path, shared })).folder;
  const pages = join(root ?? "", ".rookery/memory");
  return {
    ...place,
    rookery,
    root,
    keep,
    time,
    pages,
    agent: (id) => place.agent(id, options),
    sync: async (input = {}) => (await rookery.sync(input)).keeps[0],
    remember: async (text, fields = {}) => (await rookery.remember({ text, ...fields })).id,
    revise: async (id, fields) =>
      rookery.revise(id, { ...fields, expectVersion: (await rookery.get(id)).version }),
    texts: async () =>
      (await rookery.list({ type: "memory", limit: 50 })).items.map(({ text }) => text).toSorted(),
    read: (name) => readFileSync(join(pages, name), "utf8"),
    write: (name, text) => put(pages, { [name]: text }),
  };
}

export async function syncAll(...machines) {
  const reports = [];
  for (const one of machines) reports.push(await one.sync());
  return reports;
}

/** By path, without git's own. */
export function filesIn(folder, encoding: BufferEncoding = "utf8") {
  return Object.fromEntries(
    readdirSync(folder, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name).slice(folder.length + 1))
      .filter((path) => !path.split("/").includes(".git"))
      .map((path) => [path, readFileSync(join(folder, path), encoding)]),
  );
}

export function segmentsOf(keep) {
  return Object.fromEntries(Object.entries(filesIn(keep)).filter(([path]) => path.endsWith(".jsonl")));
}

export function eventsIn(text) {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** The files under a folder that hold a text, the database among them. */
export function holders(folder, text) {
  return Object.entries(filesIn(folder, "latin1")).flatMap(([path, all]) => (all.includes(text) ? path : []));
}

export async function logOf({ rookery }) {
  return (await exported(rookery)).toSorted((a, b) => (a.id < b.id ? -1 : 1));
}

export async function expectSettled(remote, ...machines) {
  const tip = remote.tip();
  for (const report of await syncAll(...machines))
    expect(report).toMatchObject({ committed: false, pushed: false, received: 0, conflicts: [] });
  expect(remote.tip()).toBe(tip);
}
