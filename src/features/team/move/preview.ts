import { type Actor, actorKey } from "../../../core/actors.js";
import type { LogEvent } from "../../../core/events.js";
import { shortId } from "../../../core/ids.js";
import { maskSecrets } from "../../../core/secrets/mask.js";
import type { Visibility } from "../../../core/visibility.js";
import { actorsIn } from "../../keeps/index.js";
import type { Refusal, Secret } from "./admission.js";
import { idAtHome } from "./names.js";
import type { MoveSurvey } from "./survey.js";

/** What a move would bring. It holds no record's text. */
export interface Preview {
  /** The log's sequence and a checksum. With the same choice it gives the same move, whatever is written later. */
  readonly snapshot: string;
  readonly projects: string[];
  readonly global: boolean;
  readonly staying: { readonly projects: string[]; readonly leftOut: number };
  readonly events: number;
  readonly bytes: number;
  readonly batches: number;
  /** Records by type, and those of them that not all of the workspace will read. */
  readonly counts: Record<string, number>;
  readonly closed: Partial<Record<Visibility, number>>;
  readonly actors: { readonly kind: Actor["kind"]; readonly from: string; readonly to: string }[];
  readonly secrets: (Secret & { readonly place: string })[];
  readonly refused: (Refusal & { readonly place: string })[];
}

/** Gathers a preview, event by event. */
export class Previewer {
  readonly #survey: MoveSurvey;
  readonly #member: string;
  readonly #records = new Set<string>();
  readonly #actors = new Map<string, Actor>();
  readonly #secrets = new Map<string, Secret>();
  readonly #refused = new Map<string, Refusal>();
  #events = 0;
  #bytes = 0;

  constructor(survey: MoveSurvey, member: string) {
    this.#survey = survey;
    this.#member = member;
    for (const refusal of survey.unreadable) this.refuse(refusal);
  }

  /** `record` is the id at home, here and below. */
  count(record: string, event: LogEvent, bytes: number): void {
    this.#records.add(record);
    for (const actor of actorsIn(event)) this.#actors.set(actorKey(actor), actor);
    this.#events += 1;
    this.#bytes += bytes;
  }

  refuse(refusal: Refusal): void {
    if (!this.#refused.has(refusal.record)) this.#refused.set(refusal.record, refusal);
  }

  found(secret: Secret): void {
    const key = `${secret.record} ${secret.code}`;
    if (!this.#secrets.has(key)) this.#secrets.set(key, secret);
  }

  async finish(snapshot: string, batches: number): Promise<Preview> {
    const { records, projects, scope, leftOut } = this.#survey;
    const counts: Preview["counts"] = {};
    const closed: Preview["closed"] = {};
    for (const record of this.#records) {
      const { type, visibility = "workspace" } = records.get(record)!;
      counts[type] = (counts[type] ?? 0) + 1;
      if (visibility !== "workspace" && visibility !== "public")
        closed[visibility] = (closed[visibility] ?? 0) + 1;
    }
    const names = (moving: boolean): string[] =>
      [...new Set(projects.filter(({ id }) => scope(id) === moving).map(({ name }) => name))].toSorted();
    return {
      snapshot,
      projects: names(true),
      global: scope(undefined),
      staying: { projects: names(false), leftOut },
      events: this.#events,
      bytes: this.#bytes,
      batches,
      counts,
      closed,
      actors: [...this.#actors.values()].map(({ kind, id }) => ({
        kind,
        from: idAtHome(id, this.#member),
        to: id,
      })),
      secrets: await this.#placed(this.#secrets),
      refused: await this.#placed(this.#refused),
    };
  }

  #placed<Item extends { record: string }>(items: Map<string, Item>): Promise<(Item & { place: string })[]> {
    return Promise.all(
      [...items.values()].map(async (item) => ({ ...item, place: await this.#placeOf(item.record) })),
    );
  }

  async #placeOf(record: string): Promise<string> {
    const { type = "record", name } = this.#survey.records.get(record) ?? {};
    if (name !== undefined) return `the page ${await maskSecrets(name)}`;
    return record.includes(":") ? record : `${type} ${shortId(record)}`;
  }
}
