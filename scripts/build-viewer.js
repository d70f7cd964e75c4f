import { build } from "esbuild";
import { directImports } from "./direct-imports.js";

/** Builds the viewer into one flat folder. What it imports with `import()` loads on first use. */
export function buildViewer(outdir) {
  return build({
    entryPoints: ["viewer/main.tsx", "viewer/index.html", "viewer/session/locked.html"],
    loader: { ".html": "copy", ".svg": "file" },
    bundle: true,
    format: "esm",
    splitting: true,
    minify: true,
    target: "es2023",
    outdir,
    entryNames: "[name]",
    plugins: [directImports],
    metafile: true,
    logLevel: "warning",
  });
}
