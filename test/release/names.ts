import { readFileSync } from "node:fs";
import { join } from "node:path";

/** The names that a built checkout documents: commands and flags, tools and fields, routes, and the library's. */
export async function namesOf(checkout, home) {
  const read = (path) => readFileSync(join(checkout, path), "utf8");
  const library = await import(join(checkout, "dist/index.js"));
  const rookery = await library.open({ home });
  await rookery.close();
  const methods = (object, path) =>
    Object.entries(object).flatMap(([name, value]) =>
      typeof value === "function" ? `${path}.${name}` : methods(value, `${path}.${name}`),
    );
  const sections = (page, kind, item) =>
    read(page)
      .split(/^#{2,3} /m)
      .slice(1)
      .flatMap((section) => {
        const name = `${kind} ${section.split("\n")[0]}`;
        return [name, ...[...section.matchAll(item)].map(([, found]) => `${name} ${found}`)];
      });
  const types = [...read("dist/types/index.d.ts").matchAll(/export (?:type )?\{([^}]*)\}/g)];
  return [
    ...sections("docs/cli.md", "command", /^ +(--[a-z-]+)/gm),
    ...sections("docs/mcp.md", "tool", /^\| `(\w+)` \|/gm),
    ...Object.keys(JSON.parse(read("docs/openapi.json")).paths).map((path) => `route ${path}`),
    ...methods(rookery, "library"),
    ...types.flatMap(([, names]) =>
      names.split(",").map((name) => `export ${name.trim().split(" ").at(-1)}`),
    ),
  ];
}
