// Large and seldom needed, so the build keeps them out of the command's bundle.
export { JSONParser } from "@streamparser/json";
export { parse as parseCsv } from "csv-parse";
export { Decompress as ZstdDecoder } from "fzstd";
export { DateTime } from "luxon";
export { parse as parseYaml } from "yaml";
export { default as yauzl } from "yauzl";
