// Builds dist/: the library, its types, the command, the viewer, and the licences of the code bundled into them.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { build } from "esbuild";
import { buildViewer } from "./build-viewer.js";
import { checkBundleSizes } from "./bundle-sizes.js";
import { directImports } from "./direct-imports.js";

const DRIVER = "@photostructure/sqlite";

const shared = {
  bundle: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  external: [DRIVER, "@napi-rs/keyring", "pg-native"],
  metafile: true,
  logLevel: "warning",
};

// The command is CommonJS because Node starts that several milliseconds sooner, and because it lets
// built-in modules load lazily too. Large, seldom needed dependencies stay in their own files.
const command = { ...shared, format: "cjs", minify: true, supported: { "dynamic-import": false } };
const fileOfLibraries = (folder) => `cli-${relative("src", folder).replaceAll(sep, "-")}.cjs`;
const LIBRARIES = readdirSync("src", { recursive: true, encoding: "utf8" })
  .map((folder) => ({ source: `src/${folder}/libraries.ts`, file: fileOfLibraries(`src/${folder}`) }))
  .filter(({ source }) => existsSync(source));
const PACKAGES = [
  { source: "chrono-node/en", file: "cli-dates.cjs" },
  { source: "pg", file: "cli-pg.cjs" },
];
const SET_APART = [...LIBRARIES, ...PACKAGES];
const setApart = {
  name: "set-apart",
  setup(plugin) {
    for (const { source, file } of PACKAGES)
      plugin.onResolve({ filter: new RegExp(`^${source}$`) }, () => ({ path: `./${file}`, external: true }));
    plugin.onResolve({ filter: /^\..*\/libraries\.js$/ }, ({ path, resolveDir }) => ({
      path: `./${fileOfLibraries(resolve(resolveDir, path, ".."))}`,
      external: true,
    }));
  },
};

// The driver's JavaScript goes into the bundle, which saves a sixth of a recall's time. It looks for its
// binary from its own folder, which the launcher's `packageFolder` finds.
const inlineDriver = {
  name: "inline-driver",
  setup(plugin) {
    const folder = `node_modules/${DRIVER}/dist`;
    plugin.onResolve({ filter: new RegExp(`^${DRIVER}$`) }, () => ({ path: resolve(folder, "index.cjs") }));
    plugin.onLoad({ filter: /photostructure.sqlite.dist.index\.cjs$/ }, ({ path }) => ({
      contents: `var __dirname = packageFolder("${DRIVER}") + "/dist";\n${readFileSync(path, "utf8")}`,
    }));
  },
};

// `import(/* seldom */ "...")` marks code that is asked for only while a command is being chosen, before it has done
// anything. In its place is a promise that never settles, and the launcher starts again with the whole bundle.
const handOver = {
  name: "hand-over",
  setup(plugin) {
    plugin.onResolve({ filter: /^\./ }, ({ kind, importer, path }) =>
      kind === "dynamic-import" && readFileSync(importer, "utf8").includes(`/* seldom */ "${path}"`)
        ? { path: "seldom", namespace: "hand-over" }
        : undefined,
    );
    plugin.onLoad({ filter: /./, namespace: "hand-over" }, () => ({
      contents: "let started; export function then() { if (!started) startWhole(); started = true; }",
    }));
  },
};
const BUNDLES = [
  { outfile: "dist/cli-main.cjs", plugins: [handOver] },
  { outfile: "dist/cli-whole.cjs", plugins: [] },
];

rmSync("dist", { recursive: true, force: true });
const results = await Promise.all([
  build({
    ...shared,
    entryPoints: ["src/index.ts"],
    format: "esm",
    splitting: true,
    // For the CommonJS dependencies in it.
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module";\nconst require = requireFrom(import.meta.url);',
    },
    define: { __filename: "import.meta.url" },
    outdir: "dist",
    chunkNames: "chunks/[name]-[hash]",
    plugins: [directImports],
  }),
  ...BUNDLES.map(({ outfile, plugins }) =>
    build({
      ...command,
      entryPoints: ["src/adapters/cli/main.ts"],
      outfile,
      define: { "import.meta.url": "__filename" },
      plugins: [...plugins, directImports, setApart, inlineDriver],
    }),
  ),
  build({
    ...command,
    entryPoints: ["src/adapters/remote/keychain/main.ts"],
    outfile: "dist/cli-keychain.cjs",
    plugins: [setApart],
  }),
  build({ ...command, entryPoints: ["src/adapters/cli/launch.ts"], outfile: "dist/cli.cjs" }),
  ...SET_APART.map(({ source, file }) =>
    // With no address of its own, `open` uses the system's xdg-open.
    build({
      ...command,
      entryPoints: [source],
      outfile: join("dist", file),
      define: { "import.meta.url": '""' },
    }),
  ),
  buildViewer("dist/viewer"),
]);
// The launcher reads it as Latin-1, in a fraction of the time. esbuild escapes all but what is in patterns.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
for (const { outfile: file } of BUNDLES)
  writeFileSync(file, readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escaped));
checkBundleSizes();
const node = (...args) => execFileSync(process.execPath, args, { stdio: "inherit" });
node("--import", "tsx", "scripts/write-code-cache.ts");
node("node_modules/typescript/bin/tsc", "-p", "tsconfig.build.json");

writeFileSync("dist/origin.json", execFileSync(process.execPath, ["scripts/origin.js"]));

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const notices = [...packages].toSorted().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8").trim() : ""}\n`;
});
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", notices.join(`\n${"-".repeat(80)}\n\n`));
