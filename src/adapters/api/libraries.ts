// The build keeps this file out of the command's bundle, so only a server loads it.
export { default as OPENAPI } from "../../../docs/openapi.json" with { type: "json" };
