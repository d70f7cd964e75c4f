import type { Folder } from "../../machine/folder.js";

declare module "../../engine/workplace.js" {
  interface Scope {
    /** Without the project's while that waits for trust. */
    personaFolders(): Promise<{ home: Folder; project?: Folder }>;
  }
}
