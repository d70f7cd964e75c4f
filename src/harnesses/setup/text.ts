import type { ErrorCode } from "../../core/errors.js";
import { oneLine, plural, printable } from "../../core/text.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";

export interface FileChange {
  readonly harness: string;
  readonly kind: "settings" | "plugin" | "skill" | "rules";
  readonly action: "create" | "edit" | "delete";
  readonly path: string;
  readonly diff: string;
  /** Where the earlier text is saved, when `--force` replaces something of the user's. */
  readonly backup?: string;
}

export type ShownChange =
  FileChange | { readonly harness: string; readonly kind: "agent"; readonly action: "create" };

export interface HarnessReport {
  readonly harness: string;
  readonly title: string;
  readonly notes: readonly string[];
  /** What is left for the user to do. */
  readonly steps: readonly string[];
  readonly error?: { readonly code: ErrorCode; readonly message: string };
}

export interface SetupReport {
  /** Whether the changes were made, or only shown. */
  readonly applied: boolean;
  readonly remove: boolean;
  readonly changes: readonly ShownChange[];
  readonly harnesses: readonly HarnessReport[];
  /** The error of the first harness that failed. */
  readonly error?: HarnessReport["error"];
}

export interface HarnessStatus {
  readonly harness: string;
  readonly state:
    | "current"
    | "disabled"
    | "outdated"
    | "conflicting"
    | "broken"
    | "not set up"
    | "not installed";
  readonly ok: boolean;
  /** A setting of the user's is in the way. The notes name it. */
  readonly warning?: true;
  readonly detail: string;
  readonly notes: readonly string[];
  readonly steps: readonly string[];
}

const NO_HARNESS = "No supported harness was found. Install one and start it once, then run setup again.";
const DONE = { create: "created", edit: "edited", delete: "deleted" } as const;

export function showSetup({ applied, remove, changes, harnesses }: SetupReport, paint: Paint): string {
  if (harnesses.length === 0) return NO_HARNESS;
  const sections = harnesses.map(({ harness, title, notes, steps, error }) => {
    const own = changes.filter((change) => change.harness === harness);
    const idle = error ? "left as it was" : remove ? "nothing to remove" : "already set up";
    return lines(
      paint("bold", title) + (own.length === 0 ? `: ${idle}` : ""),
      ...own.map((change) => showChange(change, applied, paint)),
      ...notes.map((note) => paint("warn", `  ${oneLine(note)}`)),
      ...(own.length > 0 ? steps : []).map((step) => `  ${paint("warn", "Your step:")} ${step}`),
    );
  });
  const closing = applied
    ? `Made ${plural(changes.length, "change")}. ${remove ? "Memories and agents stay." : "Restart any harness that is running."}`
    : `${plural(changes.length, "change")} planned, none made. --yes makes them.`;
  return [...sections, ...(changes.length > 0 ? [closing] : [])].join("\n\n");
}

function showChange(change: ShownChange, applied: boolean, paint: Paint): string {
  const verb = applied ? DONE[change.action] : change.action;
  if (change.kind === "agent") return `  ${verb} the agent ${paint("id", change.harness)}`;
  const { kind, action, path, diff, backup } = change;
  // The package's own files would bury the rest. `--json` has them in full.
  const whole = (kind === "skill" || kind === "plugin") && action !== "edit" && backup === undefined;
  const shown = printable(diff).split("\n");
  const summary =
    whole && !applied ? paint("dim", ` (Rookery's ${kind}, ${plural(shown.length - 1, "line")})`) : "";
  return lines(
    `  ${verb} ${paint("id", printable(path))}${summary}`,
    backup !== undefined &&
      `    Its earlier text ${applied ? "is" : "will be"} saved in ${printable(backup)}`,
    ...(applied ? [] : shown)
      .filter((line) => !whole || line.startsWith("+const COMMAND"))
      .map((line) => `    ${paint(line[0] === "+" ? "good" : line[0] === "-" ? "bad" : "dim", line)}`),
  );
}

export function showStatus({ harnesses }: { harnesses: readonly HarnessStatus[] }, paint: Paint): string {
  if (harnesses.length === 0) return NO_HARNESS;
  const under = " ".repeat(25);
  return lines(
    ...harnesses.flatMap(({ harness, state, ok, warning, detail, notes, steps }) => [
      `${harness.padEnd(10)}${paint(warning ? "warn" : state === "current" ? "good" : ok ? "dim" : "bad", state.padEnd(15))}${oneLine(detail)}`,
      ...notes.map((note) => under + paint("warn", oneLine(note))),
      ...steps.map((step) => under + paint("dim", `Not checked: ${step}`)),
    ]),
  );
}
