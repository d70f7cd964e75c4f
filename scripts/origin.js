// Prints where this build came from, for dist/origin.json. `rookery update` looks for newer releases there.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { resolve } from "node:path";

const git = (...args) => spawnSync("git", args, { encoding: "utf8" }).stdout?.trim() || undefined;

function origin() {
  // When npm installs from git it builds in a temporary folder, and only this names the repository.
  const [, source, commit] = /^git\+?(.*)#(\w+)$/m.exec(process.env._PACOTE_NO_PREPARE_ ?? "") ?? [];
  if (source) return { source: source.replace(/^:/, "git:"), commit };
  if (!existsSync(".git")) return {};
  return { source: git("config", "remote.origin.url") ?? resolve("."), commit: git("rev-parse", "HEAD") };
}

// Over HTTP the user's name or the query is often a token. A password may hold an @ itself.
const withoutCredentials = (address) =>
  address?.replace(/\b(https?:\/\/)[^/]*@|(:\/\/)[^/:]*:[^/]*@/i, "$1$2").replace(/(?<=:\/\/.*)\?.*/, "");

const { source, commit } = origin();
console.log(JSON.stringify({ source: withoutCredentials(source), commit }));
