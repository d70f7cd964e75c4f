import type { Progress } from "../../../engine/operation.js";
import type { Scale } from "../../../search/meaning.js";

export interface ModelChoice {
  /** A listed model's name, an absolute folder, or a name that the endpoint knows. */
  readonly model: string;
  readonly endpoint?: string;
  /** The endpoint gets private and direct records, though it is on another machine. */
  readonly sendPrivate?: boolean;
  /** The reranking model is wanted too. */
  readonly deep?: boolean;
}

/** Each method fails with a `RookeryError`. `invalid_input` from `embed` may be the fault of one text. */
export interface Models {
  readonly names: readonly string[];
  /** The only method that downloads anything. */
  install(choice: ModelChoice, progress: Progress): Promise<void>;
  verify(choice: ModelChoice): Promise<void>;
  embedder(choice: ModelChoice): Promise<Embedder>;
  /** Higher for a passage that answers the query better. */
  judge(query: string, passages: readonly string[]): Promise<number[]>;
}

export interface Embedder {
  /** Differs wherever the vectors would, unless `unpinned`. */
  readonly id: string;
  /** Another model may come to answer under the same id. */
  readonly unpinned?: boolean;
  readonly scale: Scale;
  /** It makes nothing of other scripts. */
  readonly latinOnly?: boolean;
  /** Each has the length one. */
  embed(texts: readonly string[], waitMs: number): Promise<Float32Array[]>;
}

declare module "../../../engine/workplace.js" {
  interface Ports {
    /** Absent for a caller that must never load one. */
    readonly models?: () => Promise<Models>;
  }
}
