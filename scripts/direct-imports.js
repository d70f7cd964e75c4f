// esbuild runs every module that an index.ts re-exports, so a hook that needs one name from a feature would
// start all of that feature. This plugin points each such import at the file that defines the name.
import { readFileSync } from "node:fs";
import { dirname, posix, resolve } from "node:path";

const THROUGH_INDEX = /^import \{([^}]*)\} from "([./]+\/[\w-]+)\/index\.js";/gm;
const RE_EXPORT = /^export \{([^}]*)\} from "([^"]+)";/gm;

const valuesIn = (list) =>
  list
    .split(",")
    .map((entry) => entry.trim())
    .filter((entry) => entry !== "" && !entry.startsWith("type "));

function importsOf(names, folder, importer) {
  const index = readFileSync(resolve(dirname(importer), folder, "index.ts"), "utf8");
  const files = new Map(
    [...index.matchAll(RE_EXPORT)].flatMap(([, list, file]) => valuesIn(list).map((name) => [name, file])),
  );
  return valuesIn(names).map((entry) => {
    const file = files.get(entry.split(" as ")[0]) ?? "index.js";
    return `import { ${entry} } from "${folder}/${posix.normalize(file)}";`;
  });
}

export const directImports = {
  name: "direct-imports",
  setup(plugin) {
    plugin.onLoad({ filter: /src.features.*\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8").replace(THROUGH_INDEX, (_, names, folder) =>
        importsOf(names, folder, path).join(" "),
      ),
    }));
  },
};
