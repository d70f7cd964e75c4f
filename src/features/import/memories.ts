import { PATTERN_KINDS } from "../../core/kinds.js";
import { defined } from "../../core/objects.js";
import { normalized, oneLine } from "../../core/text.js";
import { isForTeam } from "../../core/visibility.js";
import { scanRecords } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import {
  type Content,
  decideCreate,
  EVERY_PERSONA,
  edit,
  isRestatement,
  type Memory,
  type MemoryChange,
  memoryType,
  OPTIONAL_FIELDS,
  passLinks,
  selectMemories,
  statusOf,
  valueOfKey,
} from "../memory/index.js";
import { IMPORTED_FIELDS, type ImportedContent, type Prepared } from "./prepare.js";
import type { Taker } from "./taker.js";

const PAGE = 256;

export const memoryTaker: Taker<Memory, MemoryChange> = {
  type: memoryType,
  // An import is personal unless its audience is named.
  place: (visibility, project) =>
    defined({ visibility, project, chosen: isForTeam(visibility) ? "named" : undefined }),

  async create(run, writer, { id, at, fields }, { placement, owner }) {
    const { context } = run;
    const said = contentOf({ at, ...fields });
    const held = await valueOfKey(
      writer.transaction,
      { owner, person: context.principal.person, placement },
      said.key,
    );
    const changes = decideCreate(said, placement, context.principal, context.now);
    const memory = await writer.commit(memoryType, id, changes, run.by(owner, at));
    if (held && statusOf(memory) === "current") await passLinks(context, writer, held, id);
    return memory;
  },

  steps(memory, { type, fields, note }) {
    if (type === "forgotten")
      return memory.forgotten ? [] : [[{ type: "memory.forgotten", payload: defined({ reason: note }) }]];
    if (!fields) return [];
    const said = contentOf(fields);
    const gone = OPTIONAL_FIELDS.filter(
      (field) => field in IMPORTED_FIELDS.memory && said[field] === undefined,
    );
    return edit(memory, said, gone).map((change) => [change]);
  },
};

function contentOf(fields: ImportedContent): Partial<Content> & { text: string } {
  const said = fields as Partial<Content> & { text: string };
  // Or a pattern for everyone would belong to the persona that imports it.
  const persona =
    said.persona ?? (said.kind && PATTERN_KINDS.includes(said.kind) ? EVERY_PERSONA : undefined);
  return defined({ ...said, persona });
}

/** The ids of those that say what a memory here says, whoever wrote that and even if it is now forgotten. */
export function repeatsAmong(context: Context, records: readonly Prepared[]): Promise<Set<string>> {
  const wording = (text: unknown): string => normalized(oneLine(String(text)));
  const byText = new Map<string, Prepared[]>();
  for (const record of records)
    byText.set(wording(record.fields.text), [...(byText.get(wording(record.fields.text)) ?? []), record]);
  return context.read(async (snapshot) => {
    const selection = await selectMemories(context, snapshot, {});
    const statuses = ["current", "superseded", "forgotten"];
    const known = new Set<string>();
    for await (const { state } of scanRecords(snapshot, { ...selection, statuses }, PAGE)) {
      const memory = state as Memory;
      for (const { id, fields } of memory.withdrawn ? [] : (byText.get(wording(memory.content.text)) ?? []))
        if (isRestatement(memory, fields)) known.add(id);
    }
    return known;
  });
}
