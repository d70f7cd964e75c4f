import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HARNESSES } from "./harnesses.js";

/** Installs the pinned harnesses under `cache`, once, and gives the folders that hold their commands. */
export function install(names, cache, isolated) {
  return names.map((name) => {
    const { package: id, version, postinstall = false } = HARNESSES[name];
    const cwd = join(cache, `${name}-${version}`);
    const done = join(cwd, "installed");
    if (!existsSync(done)) {
      console.log(`Installing ${id}@${version} in ${cwd}`);
      mkdirSync(cwd, { recursive: true });
      const manifest = {
        private: true,
        dependencies: { [id]: version },
        allowScripts: { [id]: postinstall },
      };
      writeFileSync(join(cwd, "package.json"), JSON.stringify(manifest));
      execFileSync("npm", ["install", "--ignore-scripts", "--no-audit", "--no-fund"], {
        cwd,
        stdio: "inherit",
      });
      // An install script may start the harness, so it too is kept from the network and the real home.
      if (postinstall && isolated(["npm", "rebuild", id], { cwd, env: { HOME: join(cwd, "home") } }) !== 0)
        throw new Error(`The install script of ${id} failed.`);
      writeFileSync(done, "");
    }
    return join(cwd, "node_modules/.bin");
  });
}
