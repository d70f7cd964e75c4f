import { expect, onTestFinished, test, vi } from "vitest";
import { openDatabase } from "../../src/adapters/http/database.js";
import { rebuildUnderWay } from "../../src/engine/indexes/under-way.js";
import { RULES_VERSION } from "../../src/engine/rules-version.js";
import { hasPostgres, newDatabase } from "../support/postgres.js";
import { texts } from "../support/scratch.js";
import { newServer } from "../support/server.js";

test.each(hasPostgres ? ["SQLite", "PostgreSQL"] : ["SQLite"])(
  "after an upgrade, a server on %s reads and writes while it rebuilds, and finishes by itself",
  async (name) => {
    const databaseUrl = name === "SQLite" ? undefined : await newDatabase();
    const team = await newServer({ databaseUrl });
    const ann = await team.human("ann");
    await ann.rememberMany(Array.from({ length: 600 }, (_, n) => ({ text: `fact ${n} about herons` })));
    const database = await openDatabase(team.serverHome, databaseUrl, 2);
    onTestFinished(() => database.close());
    const store = database.storeOf(team.workspace);
    await store.write(async (transaction) =>
      transaction.markIndexed((await transaction.head()).sequence, RULES_VERSION - 1),
    );

    // The first step is then as short as it can be, however quick the machine is.
    let now = Date.now();
    const hurry = vi.spyOn(Date, "now").mockImplementation(() => (now += 5));
    expect(await texts(ann, "fact 599")).toContain("fact 599 about herons");
    hurry.mockRestore();
    await ann.remember({ text: "written meanwhile" });
    expect((await store.read(rebuildUnderWay))?.after).toBeLessThan(600);

    await vi.waitFor(async () => expect(await store.read(rebuildUnderWay)).toBeUndefined(), 30_000);
    expect(await texts(ann, "meanwhile")).toEqual(["written meanwhile"]);
    await store.close();
  },
);
