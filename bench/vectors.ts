import { join } from "node:path";
import { LOCAL_HUMAN, localPrincipal } from "../src/core/actors.js";
import { MODELS } from "../src/features/recall/semantic/models/models.js";
import { NEAREST } from "../src/search/meaning.js";
import { Connection } from "../src/store/sqlite/connection.js";
import { SqliteStore } from "../src/store/sqlite/store.js";
import { cosine } from "../src/store/vector-codes.js";
import { inScratch, open, printTable } from "./scratch.js";
import { ms, percentile, timeInTurn } from "./timing.js";
import type { Workload } from "./workload.js";

const WARM_UP = 50;
const COMPARED = 100;
const TOP = 10;

/** Semantic recall's speed, and how much of an exact scan's top ten its search keeps. */
export async function benchVectors({ texts, queries }: Workload): Promise<void> {
  await inScratch(async (home) => {
    const rookery = await open({ home });
    await rookery.semantic.on();
    await rookery.rememberMany(texts.map((text) => ({ text })));
    const started = performance.now();
    await rookery.semantic.catchUp();
    const perSecond = Math.round(texts.length / ((performance.now() - started) / 1000));

    const embedder = await MODELS.embedder({ model: "english" });
    const embed = async (text: string): Promise<Float32Array> => (await embedder.embed([text], 0))[0]!;
    const contenders = [embed, (query: string) => rookery.recall({ query })];
    await timeInTurn(queries.slice(0, WARM_UP), contenders);
    const [alone, whole] = await timeInTurn(queries.slice(WARM_UP), contenders);
    await rookery.close();

    const vectors = [];
    for (const query of queries.slice(0, COMPARED)) vectors.push(await embed(query));
    printTable([
      [`Semantic recall at ${texts.length.toLocaleString("en")}`, "Figure"],
      ["Embedding the query, p50", ms(alone!, 50)],
      [
        "The whole recall, p50",
        `${ms(whole!, 50)} (${(percentile(whole!, 50) / percentile(alone!, 50)).toFixed(1)} times)`,
      ],
      ["Of an exact scan's top ten, kept", `${(100 * (await kept(home, vectors))).toFixed(1)}%`],
      ["Memories embedded, a second", String(perSecond)],
    ]);
  });
}

async function kept(home: string, queries: readonly Float32Array[]): Promise<number> {
  const db = new Connection(join(home, "rookery.db"), { readOnly: true });
  const stored = db
    .all<{ document: number; data: Uint8Array }>(
      "SELECT records.number AS document, data FROM vectors JOIN records ON id = record",
    )
    .map(({ document, data }) => ({ document, vector: Int8Array.from(data) }));
  db.close();
  const store = new SqliteStore(home);
  let found = 0;
  for (const query of queries) {
    const nearest = await store.read(async (snapshot) =>
      (await snapshot.corpus({ reader: localPrincipal(LOCAL_HUMAN), types: ["memory"] })).nearest(
        query,
        NEAREST,
      ),
    );
    const exact = stored
      .map(({ document, vector }) => ({ document, similarity: cosine(query, vector, 0) }))
      .toSorted((a, b) => b.similarity - a.similarity);
    found += [...new Set(exact.slice(0, 4 * TOP).map(({ document }) => document))]
      .slice(0, TOP)
      .filter((document) => nearest.has(document)).length;
  }
  await store.close();
  return found / (TOP * queries.length);
}
