import { describe, expect } from "vitest";
import { hasPostgres } from "../support/postgres.js";
import { storeContract } from "./contract.js";
import { connect, sharedDatabase } from "./postgres-support.js";

describe.skipIf(!hasPostgres)("the contract", () => {
  const shared = sharedDatabase();
  storeContract(
    "PostgreSQL",
    () => {
      const workspace = shared.newWorkspace();
      return () => connect(shared.url).storeOf(workspace);
    },
    ["VACUUM", "write-ahead log", "backup"].map((copy) => expect.stringContaining(copy)),
  );
});
