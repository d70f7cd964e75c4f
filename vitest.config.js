import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const OWN_MODELS = ["test/semantic/*.test.ts"];

export default defineConfig({
  test: {
    globalSetup: [
      "test/support/postgres-notice.ts",
      "test/support/keychain-notice.ts",
      "test/support/browser-notice.ts",
    ],
    // One more than there are cores, since tests often wait for a process, a lock or a deadline.
    maxWorkers: availableParallelism() + 1,
    projects: [
      // Loading the source anew for each file would add minutes.
      project({ name: "shared", include: ["test/**/*.test.ts"], exclude: OWN_MODELS, isolate: false }),
      // A process keeps the models that it has loaded.
      project({ name: "apart", include: OWN_MODELS }),
    ],
  },
});

function project(test) {
  return {
    test: {
      setupFiles: ["test/support/setup.ts"],
      testTimeout: 120_000,
      unstubEnvs: true,
      restoreMocks: true,
      ...test,
    },
  };
}
