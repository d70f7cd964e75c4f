import type { Format, Path } from "./formats/format.js";
import type { Settings } from "./settings.js";

export interface SettingsFile {
  readonly path: string;
  readonly format: Format;
}

export type ServerCommand = { readonly command: string; readonly args: readonly string[] };

export interface ServerPart {
  readonly file: SettingsFile;
  /** Where the entry goes. A function finds the places in settings that need several. */
  readonly at: Path | ((settings: Settings) => Path[]);
  readonly entry: Readonly<Record<string, unknown>>;
}

export interface HooksPart {
  readonly file: SettingsFile;
  /** `grouped` is `hooks.EVENT[].hooks[]`, and `flat` is `hooks.EVENT[]`. */
  readonly shape: "grouped" | "flat";
  /** In seconds or milliseconds, whichever the harness reads. */
  readonly timeout: number;
  /** By event, where the harness allows less than `timeout`. */
  readonly timeouts?: Readonly<Record<string, number>>;
  /** What a file with no settings starts from. */
  readonly base?: Readonly<Record<string, unknown>>;
}

/** A file or folder that is wholly Rookery's. */
export interface Copy {
  /** A path in Rookery's package. */
  readonly from: string;
  readonly to: string;
}

/** A setting of the user's that gets in the way. Setup tells of it and leaves it. */
export interface Caution {
  readonly file: SettingsFile;
  readonly at: Path;
  readonly when: unknown;
  readonly say: string;
  /** The server and the hooks run all the same. */
  readonly stillRuns?: boolean;
}

export interface Subagent {
  readonly name: string;
  readonly description: string;
  readonly prompt: string;
}

/** How a subagent is written to its file, in `agents/` in the harness's home. */
export interface SubagentFormat {
  readonly extension: string;
  readonly write: (subagent: Subagent) => string;
}

/** All that setup knows about one harness. */
export interface Description {
  readonly title: string;
  /** The harness counts as installed if this folder exists. */
  readonly home: string;
  readonly server: ServerPart;
  readonly hooks?: HooksPart;
  /** For a harness that has no command hooks. */
  readonly plugin?: Copy;
  /** The folder that holds the harness's skills. */
  readonly skills: string;
  readonly subagents?: SubagentFormat;
  /** A file of standing instructions to write. */
  readonly rules?: string;
  /** What the user must do after setup, such as approving the hooks. */
  readonly steps?: readonly string[];
  readonly stepsAfterRemoval?: readonly string[];
  readonly cautions?: readonly Caution[];
}

export const SERVER_NAME = "rookery";
