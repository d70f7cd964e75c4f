import { oneLine } from "../core/text.js";
import type { Paint } from "./paint.js";

export interface Warned {
  /** The write is stored, but something that goes with it failed. */
  readonly warnings?: string[];
}

export function warned(warnings: string[]): Warned {
  return warnings.length > 0 ? { warnings } : {};
}

export function showWarnings({ warnings = [] }: Warned, paint: Paint): string[] {
  return warnings.map((warning) => paint("warn", oneLine(warning)));
}
