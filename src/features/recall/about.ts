import { STATEMENT_KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import { clip } from "../../core/text.js";
import { limit, list, required } from "../../engine/fields.js";
import { operation } from "../../engine/operation.js";
import { fileTerm } from "../../search/analyze.js";
import { byLatest } from "../../search/rankable.js";
import {
  anchorsIn,
  IN_A_HURRY_MS,
  type MemorySummary,
  type Recallable,
  searchSpaceOf,
  selectMemories,
  summarise,
} from "../memory/index.js";
import { allProjects, placesInScope } from "../projects/index.js";

export interface FileNote extends MemorySummary {
  /** Which of the files that were asked about. */
  readonly files: string[];
  readonly constraints?: readonly string[];
  /** A file that it was saved with has changed or gone. */
  readonly stale?: true;
}

export const about = operation({
  summary: "Show what was saved about files, lessons and memories with constraints first",
  fields: { files: required(list("Their paths", "list")), limit: limit(LIMITS.recall) },
  readOnly: true,
  served: true,
  remote: { looksUpFiles: true, hurried: true },
  statesOnly: true,
  run: (context, input): Promise<{ items: FileNote[]; omitted: number }> =>
    context.read(async (snapshot) => {
      const selection = await selectMemories(context, snapshot, { kind: [...STATEMENT_KINDS] });
      const space = await searchSpaceOf(snapshot, selection);
      // Each project knows a file by its path from that project's top.
      const places = (await placesInScope(await allProjects(context, snapshot), context.scope)).map(
        ({ scope, projects }) => ({
          projects,
          paths: new Set(input.files.flatMap((file) => scope.anchorPaths(file))),
          anchorsOf: anchorsIn({ scope }, projects, IN_A_HURRY_MS),
        }),
      );
      const placeOf = ({ placement }: Recallable): (typeof places)[number] =>
        places.find(({ projects }) => projects.includes(placement.project ?? "")) ?? places[0]!;
      const askedOf = (memory: Recallable): string[] =>
        (memory.content.files ?? [])
          .map(({ path }) => path)
          .filter((path) => placeOf(memory).paths.has(path));
      const documents = new Set<number>();
      for (const path of new Set(places.flatMap(({ paths }) => [...paths]))) {
        for (const document of (await space.corpus.postings(fileTerm(path))).documents)
          documents.add(document);
      }
      const all = (await space.load([...documents]))
        .filter((memory) => askedOf(memory).length > 0)
        .toSorted((a, b) => warns(b) - warns(a) || byLatest(a, b));
      const items: FileNote[] = [];
      for (const memory of all.slice(0, input.limit ?? LIMITS.recall.usual)) {
        const { text, constraints } = memory.content;
        items.push({
          ...(await summarise(snapshot, memory, clip(text, LIMITS.passageLength))),
          files: askedOf(memory),
          ...(constraints && { constraints }),
          ...((await placeOf(memory).anchorsOf(memory)).stale && { stale: true }),
        });
      }
      return { items, omitted: all.length - items.length };
    }),
});

function warns({ content }: Recallable): number {
  return Number(
    content.kind === "lesson" || content.kind === "anti-pattern" || content.constraints !== undefined,
  );
}
