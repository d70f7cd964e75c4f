import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    globalSetup: ["test/support/postgres-notice.ts", "test/support/keychain-notice.ts"],
    setupFiles: ["test/support/setup.ts"],
    testTimeout: 120_000,
    maxWorkers: "100%",
  },
});
