import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { put } from "../support/project.js";
import { git, newHome, scratch } from "../support/scratch.js";

// Each of these saves a process or a dozen files in every sync. The command's environment has none of them.
Object.assign(process.env, {
  EMAIL: "test@example.invalid",
  GIT_TEMPLATE_DIR: "",
  GIT_CONFIG_COUNT: "2",
  GIT_CONFIG_KEY_0: "maintenance.auto",
  GIT_CONFIG_VALUE_0: "false",
  GIT_CONFIG_KEY_1: "init.defaultBranch",
  GIT_CONFIG_VALUE_1: "main",
});

export function newRemote({ name = "keep.git", branch = "main" } = {}) {
  const address = join(scratch(), name);
  git(dirname(address), "init", "--bare", "--template=", `--initial-branch=${branch}`, address);
  appendFileSync(join(address, "config"), "[receive]\nautogc = false\n");
  const commits = () => Number(git(address, "rev-list", "--count", "--all"));
  const paths = () => git(address, "ls-tree", "-rz", "--name-only", "HEAD").split("\0").filter(Boolean);
  return {
    address,
    commits,
    paths,
    /** Without Rookery's own. */
    files: () => paths().filter((path) => !path.startsWith(".rookery/")),
    read: (path) => git(address, "show", `HEAD:${path}`),
    history: () => git(address, "log", "--all", "--patch"),
    unplug: () => renameSync(address, `${address}.away`),
    plugIn: () => renameSync(`${address}.away`, address),
  };
}

/** A new home, in which the agent scout has a keep with these files. */
export async function newKeep(files = {}, { remote = newRemote(), name = "scout", ...settings } = {}) {
  const place = newHome();
  const root = join(place.folder, name);
  put(root, files);
  const owner = await place.human();
  const made = await owner.keeps.init({ folder: root, remote: remote.address, agent: "scout", ...settings });
  const scout = await place.agent("scout");
  const path = (file) => join(root, file);
  const read = (file) => readFileSync(path(file), "utf8");
  return {
    ...place,
    root,
    remote,
    owner,
    scout,
    made,
    path,
    read,
    write: (more) => put(root, more),
    has: (file) => existsSync(path(file)),
    remove: (file) => rmSync(path(file), { recursive: true }),
    configure: (changes) =>
      put(root, {
        ".rookery/keep.json": JSON.stringify({ ...JSON.parse(read(".rookery/keep.json")), ...changes }),
      }),
    sync: async () => (await scout.sync()).keeps[0],
    status: async () => (await scout.keeps.status())["items"][0],
    why: async (file) => (await scout.keeps.status({ path: path(file) }))["reason"],
  };
}

/** Two machines that have both synced these files. */
export async function twoMachines(files) {
  const a = await newKeep(files);
  await a.sync();
  return [a, await newKeep({}, { remote: a.remote })];
}

/** A new home with a keep of its own. */
export async function keptHome(remote = newRemote()) {
  const place = newHome();
  const owner = await place.human();
  const made = await owner.keeps.init({ remote: remote.address });
  return { ...place, remote, owner, made, root: made.folder };
}

export function failureOf(promise) {
  return promise.then(
    () => Promise.reject(new Error("It did not fail.")),
    (error) => error,
  );
}

export function script(path, body) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path;
}

/** The user's global git settings, until the test ends. */
export function gitSettings(settings) {
  const file = join(process.env.HOME, ".gitconfig");
  onTestFinished(() => rmSync(file, { force: true }));
  for (const [name, value] of Object.entries(settings)) git(scratch(), "config", "--file", file, name, value);
}

export async function memoriesOf(rookery) {
  const texts = [];
  let cursor;
  do {
    const page = await rookery.list({ type: ["memory"], limit: 50, cursor });
    texts.push(...page.items.map(({ text }) => text));
    cursor = page.cursor;
  } while (cursor);
  return texts.toSorted();
}
