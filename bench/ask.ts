import type { InputOf, OpenOptions, Rookery } from "../src/index.js";
import { inScratch, open as openBuilt } from "./scratch.js";
import type { SetCorpus, SetQuery } from "./sets.js";

export interface Answer {
  readonly asked: SetQuery;
  readonly ids: readonly string[];
}

export type Ask = (options?: Omit<InputOf<"recall">, "query">) => Promise<Answer[]>;

/** One actor stores a corpus in an empty home, and `work` asks its queries as another. */
export function withCorpus<Result>(
  { memories, queries }: SetCorpus,
  work: (ask: Ask, reader: Rookery) => Promise<Result>,
  open = openBuilt,
  server?: OpenOptions["server"],
): Promise<Result> {
  return inScratch(async (home) => {
    const writer = await open({ home, server, actor: { kind: "agent", id: "writer" } });
    const stored = await writer.rememberMany(
      memories.map(({ text, at, thread, people }) => ({ text, at, thread, people })),
    );
    await writer.close();
    const idInSet = new Map(stored.map(({ id }, index) => [id, memories[index]!.id]));

    const reader = await open({ home, server, actor: { kind: "agent", id: "reader" } });
    const ask: Ask = async (options) => {
      const answers = [];
      for (const asked of queries) {
        const { hits, warnings } = await reader.recall({
          query: asked.query,
          now: asked.at,
          reinforce: false,
          ...options,
        });
        if (warnings) throw new Error(warnings.join(" "));
        answers.push({ asked, ids: hits.map((hit) => idInSet.get(hit.id)!) });
      }
      return answers;
    };
    return work(ask, reader).finally(() => reader.close());
  });
}
