import type { Actor } from "../../../../../core/actors.js";
import { LIMITS } from "../../../../../core/limits.js";
import { defined } from "../../../../../core/objects.js";
import type { Entry } from "../../entry.js";
import { details, joined, labelsOf } from "../../values.js";
import { clipTo } from "../fit.js";
import type { Event, Subject } from "./events.js";

interface Known {
  readonly created: Event;
  readonly now: Subject;
}

/** The agents and topics of one store, as its last events leave them. */
export class Directory {
  readonly #agents = new Map<string, Known>();
  readonly #topics = new Map<string, Known>();
  readonly #handles = new Map<string, string>();

  /** False if it changes one that was never made. */
  take(event: Event): boolean {
    const all = event.type.startsWith("agent.") ? this.#agents : this.#topics;
    const made = event.agent ?? event.topic;
    const id = made?.id ?? event.agentId ?? event.topicId ?? "";
    const known = made ? { created: event, now: made } : all.get(id);
    if (!known || id === "") return false;
    const now = { ...known.now, ...defined(event.changes ?? {}) };
    all.set(id, { created: known.created, now });
    if (now.handle) this.#handles.set(now.handle, id);
    return true;
  }

  /** By its id, or by a handle that it has or had. */
  agent(name: string): Actor {
    const known = this.#agents.get(name) ?? this.#agents.get(this.#handles.get(name) ?? "");
    return { kind: "agent", id: known?.now.handle ?? name };
  }

  actor({ kind, id }: Actor): Actor {
    return kind === "agent" ? this.agent(id) : { kind, id };
  }

  /** The recipient, owner or assignee. Without one, a record is its author's own. */
  holder(event: Event): Actor {
    const id = event.recipientAgentId ?? event.ownerAgentId ?? event.assigneeAgentId;
    return id ? this.agent(id) : this.actor(event.recipient ?? event.owner ?? event.assignee ?? event.actor);
  }

  tags({ tags, topicIds }: Event): string[] {
    return labelsOf(
      tags,
      topicIds?.map((id) => this.#topics.get(id)?.now.displayName ?? id),
    );
  }

  /** What an agent's fields cannot hold is kept as a memory of that agent's. */
  *entries(): Generator<Entry> {
    for (const [formerId, { created, now }] of this.#agents) {
      const author = this.agent(formerId);
      const { place, createdAt: at } = created;
      const aliases = labelsOf(formerId, now.aliases).filter((alias) => alias !== author.id);
      const more = details({ "Also called": aliases.slice(LIMITS.aliases), Metadata: now.metadata });
      const whole = joined([now.description ?? undefined, more]);
      const description = whole && clipTo(whole, LIMITS.labelBytes);
      yield {
        type: "agent",
        place,
        at,
        description,
        id: author.id,
        name: now.displayName ?? undefined,
        aliases: aliases.slice(0, LIMITS.aliases),
        archived: now.status === "archived",
      };
      if (description === whole) continue;
      const fields = { text: whole, kind: "note", title: `About ${author.id}` };
      yield { type: "memory", place, at, author, key: created.id, fields };
    }
  }
}
