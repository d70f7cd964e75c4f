import { actorKey } from "../../core/actors.js";
import { STATEMENT_KINDS } from "../../core/kinds.js";
import { LIMITS } from "../../core/limits.js";
import type { RecordQuery, Snapshot } from "../../store/port.js";
import { type Agent, principalOf } from "../agents/index.js";
import type { Memory } from "../memory/index.js";
import { projectName } from "../projects/index.js";
import { type AnyWork, countInbox, heldBy, STANDING } from "../work/index.js";
import {
  inboxIndex,
  inboxItem,
  memoryFile,
  profileFile,
  type Shown,
  type Some,
  todosFile,
  winsFile,
} from "./files.js";
import type { ViewFiles } from "./port.js";

/** The types of record that views are about. */
export const SUBJECTS = ["agent", "memory", "todo", "memo", "kudos"] as const;
export type ViewSubject = (typeof SUBJECTS)[number];

const { entries } = LIMITS.views;

/** The files about some subjects, from what the agent itself may read. Every query is bounded. */
export async function gather(
  snapshot: Snapshot,
  agent: Agent,
  subjects: Iterable<ViewSubject>,
  now: Date,
): Promise<ViewFiles> {
  const reader = principalOf(agent);
  const key = actorKey(reader.actor);
  const held = heldBy(reader, reader.actor, now);
  const wanted = new Set(subjects);
  const files = new Map<string, string>();
  const folders: string[] = [];
  const names = new Map<string | undefined, string | undefined>();

  async function some<State extends Memory | AnyWork>(
    query: RecordQuery,
    total?: number,
  ): Promise<Some<State>> {
    const shown: Shown<State>[] = [];
    for (const { state } of await snapshot.records(query, entries)) {
      const { project } = (state as State).placement;
      if (!names.has(project)) names.set(project, await projectName(snapshot, project));
      shown.push({ record: state as State, project: names.get(project) });
    }
    const all =
      shown.length < entries ? shown.length : (total ?? (await snapshot.count({ ...query, ranked: false })));
    return { shown, more: all - shown.length };
  }
  function inInbox(folder: string, { shown }: Some<AnyWork>): void {
    folders.push(`inbox/${folder}`);
    for (const entry of shown) files.set(`inbox/${folder}/${entry.record.id}.md`, inboxItem(entry, now));
  }

  if (wanted.delete("agent")) files.set("profile.json", profileFile(agent));
  if (wanted.delete("memory")) {
    const own = { reader, types: ["memory"], kinds: STATEMENT_KINDS, author: key, statuses: ["current"] };
    files.set("MEMORY.md", memoryFile(agent, await some({ ...own, pinned: true }), await some(own)));
  }
  if (wanted.size === 0) return { files, folders };

  const counts = await countInbox(snapshot, held);
  files.set("inbox/README.md", inboxIndex(agent, counts));
  if (wanted.has("memo")) inInbox("memos", await some(held.unread, counts.unread));
  if (wanted.has("kudos")) {
    inInbox("kudos", await some(held.kudos));
    files.set("WINS.md", winsFile(agent, await some({ ...held.kudos, statuses: STANDING }), now));
  }
  if (wanted.has("todo")) {
    const assigned = await some<AnyWork>(held.assigned);
    const given = { reader, types: ["todo"], author: key, exceptHolder: key, statuses: ["assigned", "open"] };
    inInbox("todos", assigned);
    const claimed = await some<AnyWork>(held.claimed);
    const unclaimed = counts.open - claimed.shown.length - claimed.more;
    const sections = {
      assigned,
      claimed,
      open: await some<AnyWork>({ ...held.open, freeAt: now.getTime() }, unclaimed),
      rejected: await some<AnyWork>(held.rejected),
      given: await some<AnyWork>(given),
      done: await some<AnyWork>({ ...held.assigned, statuses: ["done"] }),
      doneByOthers: await some<AnyWork>({ ...given, statuses: ["done"] }),
    };
    files.set("TODOS.md", todosFile(agent, sections, now));
  }
  return { files, folders };
}
