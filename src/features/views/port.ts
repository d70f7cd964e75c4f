declare module "../../engine/workplace.js" {
  interface Ports {
    /** Absent where no views are written. */
    readonly views?: () => Promise<ViewFolders>;
  }
}

/** The agents' generated files in the home. */
export interface ViewFolders {
  /** How far the log had got when they were last all written. */
  lastMark(): ViewMark | undefined;
  saveMark(mark: ViewMark): void;
  /** Whether the agent's folder has been written before. */
  isStarted(agent: string): boolean;
  /** With `distrust`, it compares each file itself and not what the manifest says of it. */
  write(agent: string, views: ViewFiles, distrust: boolean): ViewFailure[];
}

export interface ViewMark {
  readonly origin: string;
  readonly rules: number;
  readonly sequence: number;
  readonly time: number;
}

export interface ViewFiles {
  /** From name to text. */
  readonly files: ReadonlyMap<string, string>;
  /** The folders that are given whole: any other generated file in them is removed. */
  readonly folders: readonly string[];
}

export interface ViewFailure {
  readonly agent?: string;
  readonly path: string;
  readonly problem: string;
}
