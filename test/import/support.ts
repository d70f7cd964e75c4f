import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { zipSync } from "fflate";
import { openSource } from "../../src/features/import/source/open.js";
import { scratch } from "../support/scratch.js";

/** A folder with these files. */
export function sample(files, folder = scratch()) {
  for (const [name, content] of Object.entries<string | Uint8Array>(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

/** The path of one file with this content. */
export function sampleFile(name, content) {
  return join(sample({ [name]: content }), name);
}

export function zipBytes(files) {
  const entries = Object.entries<string>(files).map(([name, content]) => [name, Buffer.from(content)]);
  return zipSync(Object.fromEntries(entries));
}

/** The path of a zip with these files. */
export function zipped(files, name = "export.zip") {
  return sampleFile(name, zipBytes(files));
}

/** A sample from beside the repository, if it is there. */
export function fixture(name) {
  const path = fileURLToPath(new URL(`../../../shared/fixtures/${name}`, import.meta.url));
  return existsSync(path) ? path : undefined;
}

export async function withSource(path, work) {
  const source = await openSource(path);
  try {
    return await work(source);
  } finally {
    source.close();
  }
}

/** What a reader yields, before the pipeline. It must recognise the source. */
export function entriesOf(importer, path, options = {}) {
  return withSource(path, async (source) => {
    if (!(await importer.recognises(source))) throw new Error(`${importer.name} does not recognise ${path}`);
    const entries = [];
    for await (const entry of importer.read(source, options)) entries.push(entry);
    return entries;
  });
}
