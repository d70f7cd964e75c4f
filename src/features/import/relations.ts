import { importedId } from "../../core/imported-ids.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { LINK_WEIGHTS } from "../../core/usage.js";
import { readableRecord } from "../../engine/find.js";
import type { Writer } from "../../engine/operation.js";
import { parseHistory } from "../../engine/replay.js";
import type { Snapshot } from "../../store/port.js";
import { decideLink, type Memory, memoryType, readableMemory, usageType } from "../memory/index.js";
import { type TodoChange, todoType } from "../work/index.js";
import type { Authors } from "./authors.js";
import type { Entry, Key, Party } from "./formats/entry.js";
import { UNDO } from "./ledger.js";
import { readTime } from "./prepare.js";
import type { Run } from "./run.js";

// What ties two memories together. It is taken last, since a source may name a memory before giving it.

export type ImportedRelation =
  | Extract<Entry, { type: "link" | "association" }>
  | {
      readonly type: "supersession";
      readonly place: string;
      readonly keys: readonly [old: Key, replacement: Key];
      readonly at?: string;
      readonly by?: Party;
    };

const LOOSE_END = "It links to something that is not here, or is forgotten.";
const TOO_MANY = `It would give a memory more than ${LIMITS.links} links.`;

export class Relations {
  readonly #run: Run;
  readonly #authors: Authors;
  readonly #linked = new Map<string, Set<string>>();

  constructor(run: Run, authors: Authors) {
    this.#run = run;
    this.#authors = authors;
  }

  async take(writer: Writer, relation: ImportedRelation): Promise<void> {
    const run = this.#run;
    const at = await readTime(relation.at, run.context.now);
    const [one, other] = await Promise.all(
      relation.keys.map(async (key) =>
        key === undefined ? undefined : readableMemory(run.context, writer.transaction, run.idOf(key)),
      ),
    );
    if (one && one.id === other?.id) {
      if (relation.type === "association") await this.#associate(writer, [one.id], relation.weight, at);
      return;
    }
    if (
      relation.type === "link" &&
      !(one && other) &&
      (await this.#attach(writer, relation.keys, one ?? other))
    )
      return;
    if (relation.type === "supersession") await this.#supersede(writer, one, other, relation.by, at);
    else if (!one || !other || [one, other].some(({ forgotten, purged }) => forgotten ?? purged))
      run.tally.skip(relation.place, LOOSE_END);
    else if (relation.type === "link") await this.#link(writer, relation.place, [one, other], at);
    else await this.#associate(writer, [one.id, other.id].toSorted(), relation.weight, at);
  }

  async #supersede(
    writer: Writer,
    old: Memory | undefined,
    next: Memory | undefined,
    by?: Party,
    at?: string,
  ): Promise<void> {
    // A later value of its key says more than a supersession by nothing.
    if (!old || old.purged || old.replacement || (old.nextValue && !next)) return;
    const replacement = defined({ id: next?.id, at: at ?? next?.content.at ?? old.content.at });
    // Only a human's import may speak in another's name.
    const { principal } = this.#run.context;
    const actor = by || principal.actor.kind !== "human" ? await this.#authors.author(writer, by) : old.owner;
    await writer.commit(
      memoryType,
      old,
      [{ type: "memory.superseded", payload: { replacement } }],
      this.#run.by(actor, replacement.at),
    );
    this.#run.tally.addBeside("supersession");
  }

  async #associate(writer: Writer, ids: string[], weight: number, at?: string): Promise<void> {
    const run = this.#run;
    const id = importedId(run.format, ["association", ids]);
    if (!(weight > 0) || (await writer.transaction.record(id))) return;
    const by = run.by(undefined, at);
    const recall = { at: Date.parse(by.time), ids, weight: Math.min(weight, LINK_WEIGHTS.most) };
    await writer.commit(usageType, id, [{ type: "usage.rolled", payload: { recalls: [recall] } }], by);
    run.tally.addBeside(ids.length > 1 ? "association" : "last use");
  }

  /** Whether the other end is a todo. One that has had the memory does not get it again. */
  async #attach(writer: Writer, keys: readonly Key[], memory: Memory | undefined): Promise<boolean> {
    const run = this.#run;
    const id = keys.map((key) => run.idOf(key)).find((end) => end !== memory?.id);
    const todo = await readableRecord(run.context, writer.transaction, id);
    if (!memory || memory.forgotten || memory.purged || todo?.type !== "todo") return false;
    const memories = [...(todo.memories ?? []), memory.id];
    const had = JSON.stringify([todo, await run.historyOf(writer.transaction, todo.id)]);
    if (todo.status === "purged" || had.includes(memory.id) || memories.length > LIMITS.listItems)
      return true;
    const change = { type: "todo.updated", payload: { set: { memories }, clear: [] } } satisfies TodoChange;
    await writer.commit(todoType, todo, [change], run.by(todo.owner, todo.updatedAt));
    run.tally.addBeside("link");
    return true;
  }

  async #link(writer: Writer, place: string, [one, other]: [Memory, Memory], at?: string): Promise<void> {
    const run = this.#run;
    const [first, second] = [this.#linksOf(one), this.#linksOf(other)];
    const isKnown = first.has(other.id) || second.has(one.id);
    if (!isKnown && Math.max(first.size, second.size) >= LIMITS.links) {
      run.tally.skip(place, TOO_MANY);
      return;
    }
    first.add(other.id);
    second.add(one.id);
    const { transaction } = writer;
    if (isKnown || (await wasSettled(transaction, one, other)) || (await wasSettled(transaction, other, one)))
      return;
    const [holder, changes] = decideLink(one, other);
    // At the memory's own time, so that a link does not make it look newly changed.
    const time = [at ?? "", holder.updatedAt, one.unlinkedAt ?? "", other.unlinkedAt ?? ""].toSorted().at(-1);
    await writer.commit(memoryType, holder, changes, run.by(undefined, time));
    run.tally.addBeside("link");
  }

  #linksOf({ id, links = [] }: Memory): Set<string> {
    if (!this.#linked.has(id)) this.#linked.set(id, new Set(links.map((link) => link.id)));
    return this.#linked.get(id)!;
  }
}

/** A link that was made and then ended by the user is not made again. */
async function wasSettled(snapshot: Snapshot, holder: Memory, other: Memory): Promise<boolean> {
  if (holder.version === 1) return false;
  const last = parseHistory(await snapshot.eventsOf(holder.id)).findLast(
    ({ payload }) => (payload as { other?: string } | null)?.other === other.id,
  );
  return last !== undefined && last.source?.imported !== UNDO;
}
