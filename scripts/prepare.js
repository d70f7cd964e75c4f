// npm runs this after `npm ci`, before packing, and in its temporary clone when installing from git.
import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const { env } = process;
const BUILT_IN_CLONE = "node_modules/.rookery-built";

// Output goes to standard error, since `npm pack` prints its result on standard output.
function node(...args) {
  execFileSync(process.execPath, args, { stdio: ["ignore", 2, 2] });
}

// With `npm install --global GIT_URL`, the install inside the clone is global too and brings no tools.
if (!existsSync("node_modules/esbuild")) {
  node(env.npm_execpath, "ci", "--global=false", "--location=project", "--include=dev", "--ignore-scripts");
}

// npm 10 runs this even for `npm pack --ignore-scripts`.
const isUnwanted = env.npm_command === "pack" && env.npm_config_ignore_scripts === "true";
// From git, npm runs this twice in its clone, and only the first run is told where that came from.
if (existsSync(BUILT_IN_CLONE)) unlinkSync(BUILT_IN_CLONE);
else if (!isUnwanted) node("scripts/build.js");
if (env._PACOTE_NO_PREPARE_) writeFileSync(BUILT_IN_CLONE, "");

// That same inner install links the clone into the global folder (npm/cli#8440). npm would unpack the
// package through the link and then delete the clone, so the link gives way to a real folder.
if (env.npm_config_global === "true" && env._PACOTE_NO_PREPARE_) {
  const modules = process.platform === "win32" ? "node_modules" : "lib/node_modules";
  const installed = join(env.npm_config_global_prefix, modules, env.npm_package_name);
  if (
    lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink() &&
    realpathSync(installed) === realpathSync(".")
  ) {
    unlinkSync(installed);
    mkdirSync(installed);
  }
}
