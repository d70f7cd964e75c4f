// The build keeps these out of the command's start-up.
import { secretLintProfiler } from "@secretlint/profiler";

export { lintSource } from "@secretlint/core";
export { rules } from "@secretlint/secretlint-rule-preset-recommend";

// It keeps every mark and searches them all for each new one, so each scan would be slower than the last.
secretLintProfiler.mark = () => {};
