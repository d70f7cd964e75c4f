// The build keeps these out of the command's start-up.
export { lintSource } from "@secretlint/core";
export { rules } from "@secretlint/secretlint-rule-preset-recommend";
