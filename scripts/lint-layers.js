// The linter's rule `rookery/layers`. Its options, in .oxlintrc.json, are the parts of src/, lowest first.
import { dirname, relative, resolve, sep } from "node:path";

/** Its types describe every operation, and cost nothing at run time. */
const APP = "app";

function layers({ cwd, filename, options: order, report }) {
  const inSource = (path) =>
    relative(resolve(cwd, "src"), path)
      .replaceAll(sep, "/")
      .replace(/\.[jt]s$/, "");
  const partOf = (path) => order.find((part) => `${path}/`.startsWith(`${part}/`));
  const own = partOf(inSource(filename));
  if (!own) return { Program: (node) => report({ node, message: "List this folder in .oxlintrc.json." }) };

  function problemWith(path, onlyTypes) {
    const other = partOf(path);
    if (!other || (other === APP && onlyTypes)) return undefined;
    if (order.indexOf(other) > order.indexOf(own))
      return `${own} lies below ${other}. Move the code down, or use one of the engine's extension points.`;
    const betweenFeatures = other !== own && [own, other].every((part) => part.startsWith("features/"));
    return betweenFeatures && path !== `${other}/index` ? `Import it from ${other}/index.ts.` : undefined;
  }

  function check({ source, importKind, exportKind }) {
    if (!source?.value?.startsWith(".")) return;
    const path = inSource(resolve(dirname(filename), source.value));
    const message = problemWith(path, (importKind ?? exportKind) === "type");
    if (message) report({ node: source, message });
  }

  return {
    ImportDeclaration: check,
    ImportExpression: check,
    TSImportType: check,
    ExportAllDeclaration: check,
    ExportNamedDeclaration: check,
  };
}

export default {
  meta: { name: "rookery" },
  rules: { layers: { meta: { schema: { type: "array", items: { type: "string" } } }, create: layers } },
};
