import type { Rookery } from "../../src/index.js";

export interface Cast {
  readonly you: Rookery;
  readonly claude: Rookery;
  readonly codex: Rookery;
  readonly gemini: Rookery;
  /** Sets everyone's clock back. */
  readonly hoursAgo: (hours: number) => void;
}
