// Large and seldom needed, so the build keeps them out of the command's bundle.
export { stringify as stringifyCsv } from "csv-stringify/sync";
export { stringify as stringifyYaml } from "yaml";
