import { localOnly } from "../../core/errors.js";
import { pageKey } from "../../features/pages/rules/page.js";
import type { PageFile, PageFolder } from "../../features/projects/port.js";
import type { Place } from "../api/place.js";
import type { Effects } from "../api/protocol.js";

type Described = NonNullable<Place["project"]>["pageFolder"];

/** The caller's folder of pages, as far as they sent it. What is done to it goes back to them as effects. */
export class SentPages implements PageFolder {
  readonly path: string;
  readonly checkout: string;
  readonly needsConsent: boolean;
  readonly waits: boolean;
  readonly #described: Described;
  readonly #sent: () => NonNullable<Place["pages"]>;
  readonly #changes = new Map<string, { name: string; text?: string }>();
  readonly #now: Date;

  /** `sent` throws if the files have yet to be asked for. */
  constructor(project: Place["project"], sent: () => NonNullable<Place["pages"]>, now: Date) {
    const described = project?.pageFolder;
    this.waits = project?.untrusted?.includes("pages") ?? false;
    this.path = described?.path ?? "The folder of pages";
    this.checkout = described?.checkout ?? "";
    this.needsConsent = described?.needsConsent ?? false;
    this.#described = described;
    this.#sent = sent;
    this.#now = now;
  }

  get exists(): boolean {
    return this.#described?.exists === true || this.#changes.size > 0;
  }

  get effects(): Effects["pages"] {
    return this.#changes.size > 0 ? [...this.#changes.values()] : undefined;
  }

  read(): ReturnType<PageFolder["read"]> {
    const { files, skipped } = this.#described?.exists ? this.#sent() : { files: [], skipped: [] };
    const all = new Map<string, PageFile>(files.map((file) => [pageKey(file.name), file]));
    for (const [key, { name, text }] of this.#changes) {
      if (text === undefined) all.delete(key);
      else all.set(key, { name, text, modifiedAt: this.#now.toISOString() });
    }
    return { files: [...all.values()], skipped: [...skipped] };
  }

  async write(name: string, text: string): Promise<void> {
    if (!this.#described) throw localOnly("Writing a page");
    this.#changes.set(pageKey(name), { name, text });
  }

  remove(name: string): void {
    this.#changes.set(pageKey(name), { name });
  }
}
