import { join } from "node:path";
import type { Client } from "@modelcontextprotocol/client";
import { STOP_WORDS } from "../src/core/english.js";
import type { Answer } from "./ask.js";
import { mean, recallAt } from "./measures.js";
import { installPeers, PEER_VERSIONS } from "./peer-install.js";
import { aiDevkit, type Contender, LIMIT, label, ROOKERY, serverMemory } from "./peer-servers.js";
import { inScratch, printTable } from "./scratch.js";
import { readSet, type SetCorpus } from "./sets.js";
import { ms } from "./timing.js";

const SETS = ["locomo", "stackfaq", "gitbugs"];
const SAMPLE = { corpora: 2, queries: 300 };
const STARTS = 20;
const WRITERS = 4;
const WRITES_EACH = 50;

/** One contender's figures, by the name of their row. */
type Column = Record<string, string>;

export async function benchPeers(setsFolder: string, names: readonly string[]): Promise<void> {
  const peers = Object.entries(PEER_VERSIONS).map(([name, version]) => `${name} ${version}`);
  console.log(`Installing ${peers.join(" and ")} in a scratch folder.\n`);
  await inScratch(async (installed) => {
    installPeers(installed);
    const contenders = [ROOKERY, serverMemory(installed), aiDevkit(installed)];
    const sets = SETS.filter((name) => names.includes(name)).map((name) => ({
      name,
      corpora: sampleOf(readSet(setsFolder, name)),
    }));

    // Nothing in recall is timed, so they need not wait for each other.
    const recalls = await Promise.all(contenders.map((contender) => recall(contender, sets)));
    const startUps = await startUp(contenders);
    const columns: Column[] = [];
    for (const [index, contender] of contenders.entries())
      columns.push({
        ...recalls[index],
        "Start-up to the list of tools, p50": ms(startUps[index]!, 50),
        ...(await definitions(contender)),
        ...(await concurrentWrites(contender)),
      });
    printTable([
      ["Measure", ...contenders.map(({ name }) => name)],
      ...Object.keys(columns[0]!).map((row) => [row, ...columns.map((column) => column[row]!)]),
    ]);
  });
}

/** A call for each memory and query is slow. A corpus keeps all its memories, so that no query gets easier. */
function sampleOf(corpora: readonly SetCorpus[]): SetCorpus[] {
  return corpora.slice(0, SAMPLE.corpora).map(({ memories, queries }) => {
    const step = Math.ceil(queries.length / SAMPLE.queries);
    return { memories, queries: queries.filter((_, index) => index % step === 0) };
  });
}

async function recall(
  contender: Contender,
  sets: readonly { name: string; corpora: readonly SetCorpus[] }[],
): Promise<Column> {
  // An answer is cut to ten hits already, which may stand for more than ten memories.
  const score = (answers: readonly Answer[]): string => mean(answers, recallAt(Infinity)).toFixed(3);
  const column: Column = {};
  let [offered, refused] = [0, 0];
  for (const { name, corpora } of sets) {
    const runs = [];
    for (const corpus of corpora) runs.push(await storeAndAsk(contender, corpus));
    const [asWritten, byWord] = [runs.flatMap((run) => run.asWritten), runs.flatMap((run) => run.byWord)];
    column[`${name}, recall@10 of ${asWritten.length} queries`] =
      score(asWritten) + (byWord.length > 0 ? ` (word by word: ${score(byWord)})` : "");
    offered += corpora.flatMap(({ memories }) => memories).length;
    refused += runs.reduce((sum, run) => sum + run.refused, 0);
  }
  if (offered > 0) column[`Memories refused, of ${offered.toLocaleString("en")}`] = String(refused);
  return column;
}

/** One server stores the corpus, a memory to a call, and another asks its queries. */
function storeAndAsk(
  contender: Contender,
  { memories, queries }: SetCorpus,
): Promise<{ asWritten: Answer[]; byWord: Answer[]; refused: number }> {
  return inScratch(async (home) => {
    // A server may keep one copy of a repeated text, which then stands for each.
    const held = await withServer(contender, home, "writer", async (client) => {
      const ids = [];
      for (const [serial, memory] of memories.entries())
        ids.push(await contender.store(client, memory, serial));
      return ids;
    });
    const topTen = (found: readonly string[]): string[] => {
      const top = new Set<string | undefined>(found.slice(0, LIMIT));
      return memories.filter((_, serial) => top.has(held[serial])).map(({ id }) => id);
    };

    return withServer(contender, home, "reader", async (client) => {
      const [asWritten, byWord]: [Answer[], Answer[]] = [[], []];
      const searchByWord = wordByWord((query) => contender.search(client, { query }));
      for (const asked of queries) {
        asWritten.push({ asked, ids: topTen(await contender.search(client, asked)) });
        if (contender.matchesSubstrings) byWord.push({ asked, ids: topTen(await searchByWord(asked.query)) });
      }
      return { asWritten, byWord, refused: held.filter((id) => id === undefined).length };
    });
  });
}

/** What an agent could make of a substring search: one for each word, and first whatever most of them found. */
function wordByWord(search: (word: string) => Promise<string[]>): (query: string) => Promise<string[]> {
  const found = new Map<string, string[]>();
  return async (query) => {
    const counts = new Map<string, number>();
    for (const word of new Set(query.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu))) {
      if (STOP_WORDS.has(word)) continue;
      if (!found.has(word)) found.set(word, await search(word));
      const ids = found.get(word)!;
      // The fraction breaks ties in favour of rarer words.
      for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1 + 0.01 / ids.length);
    }
    return [...counts].toSorted(([, a], [, b]) => b - a).map(([id]) => id);
  };
}

/** Milliseconds for each contender, in turn, on a store that exists. Closing is not timed. */
function startUp(contenders: readonly Contender[]): Promise<number[][]> {
  return inScratch(async (folder) => {
    const homeOf = (index: number): string => join(folder, String(index));
    for (const [index, contender] of contenders.entries()) await createStore(contender, homeOf(index));
    const times = contenders.map((): number[] => []);
    for (let round = 0; round < STARTS; round += 1) {
      for (const [index, contender] of contenders.entries()) {
        const started = performance.now();
        await withServer(contender, homeOf(index), "writer", async (client) => {
          await client.listTools();
          times[index]!.push(performance.now() - started);
        });
      }
    }
    return times;
  });
}

async function definitions(contender: Contender): Promise<Column> {
  const { tools } = await inScratch((home) =>
    withServer(contender, home, "reader", (client) => client.listTools()),
  );
  const tokens = (value: unknown): string => Math.ceil(JSON.stringify(value).length / 4).toLocaleString("en");
  return {
    Tools: String(tools.length),
    "Tokens of tool definitions": tokens(tools),
    "Of those, names, descriptions and inputs": tokens(
      tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })),
    ),
  };
}

/** Each server waits for one answer before its next write, and a refused write is not tried again. */
function concurrentWrites(contender: Contender): Promise<Column> {
  return inScratch(async (home) => {
    await createStore(contender, home);
    const acknowledged: { id: string; serial: number }[] = [];
    const clients: Client[] = [];
    try {
      for (let n = 0; n < WRITERS; n += 1) clients.push(await contender.start(home, `writer-${n}`));
      await Promise.all(
        clients.map(async (client, writer) => {
          for (let n = 1; n <= WRITES_EACH; n += 1) {
            const serial = writer * WRITES_EACH + n;
            const id = await storeNumbered(contender, client, serial);
            if (id !== undefined) acknowledged.push({ id, serial });
          }
        }),
      );
    } finally {
      await Promise.all(clients.map((client) => client.close()));
    }

    let kept = 0;
    await withServer(contender, home, "reader", async (client) => {
      for (const { id, serial } of acknowledged)
        if ((await contender.search(client, { query: label(serial) })).includes(id)) kept += 1;
    });
    return {
      [`Concurrent writes acknowledged, of ${WRITERS * WRITES_EACH}`]: String(acknowledged.length),
      "Of those, there afterwards": String(kept),
    };
  });
}

/** So that creating the store is neither timed nor raced for. */
async function createStore(contender: Contender, home: string): Promise<void> {
  const id = await withServer(contender, home, "writer", (client) => storeNumbered(contender, client, 0));
  if (id === undefined) throw new Error(`${contender.name} refused the first memory of an empty store.`);
}

function storeNumbered(contender: Contender, client: Client, serial: number): Promise<string | undefined> {
  const text = `The nightly build ${label(serial)} passed all of its checks and was published.`;
  return contender.store(client, { id: String(serial), text }, serial);
}

async function withServer<Result>(
  contender: Contender,
  home: string,
  agent: string,
  work: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = await contender.start(home, agent);
  try {
    return await work(client);
  } finally {
    await client.close();
  }
}
