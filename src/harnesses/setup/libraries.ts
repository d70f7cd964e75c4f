// All that setup uses of its libraries. The build keeps this file out of the command's start-up.
export { evaluate as evaluateJson, parse as parseJson } from "@humanwhocodes/momoa";
export { diffArrays, structuredPatch } from "diff";
export { quote as quoteWord, split as splitWords } from "shlex";
export { stringify as toToml } from "smol-toml";
export { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
export { isCollection, isMap, isNode, isPair, isScalar, parseDocument, stringify as toYaml } from "yaml";
