import { type AllOf, FEATURES, type Service } from "../../app.js";
import type { Feature } from "../../engine/feature.js";

/** What a feature's `library.ts` exports. */
interface Library<Methods = object> {
  readonly methods: (service: Service, cwd?: string) => Methods;
}

type MethodsOf<One> = One extends { library?: () => Promise<Library<infer Methods>> } ? Methods : never;

/** One home, used as one actor. Every method fails with a `RookeryError`. */
export interface Rookery extends AllOf<MethodsOf<(typeof FEATURES)[number]>> {
  /** Waits for the calls under way. */
  close(): Promise<void>;
}

export async function libraryOver(service: Service, cwd?: string): Promise<Rookery> {
  const features: readonly Feature[] = FEATURES;
  const libraries = (await Promise.all(features.flatMap(({ library }) => library?.() ?? []))) as Library[];
  const all: Record<string, object> = { close: () => service.close() };
  // Several features may add to one group, such as `project`.
  for (const [name, member] of libraries.flatMap(({ methods }) => Object.entries(methods(service, cwd))))
    all[name] = typeof member === "function" ? member : { ...all[name], ...member };
  return all as unknown as Rookery;
}
