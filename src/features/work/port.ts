import type { Worker } from "../../core/worker.js";

declare module "../../engine/workplace.js" {
  interface Scope {
    worker(): Worker;
    /** A path from the project's root, and what lies there. Nothing for one outside the project. */
    inProject(path: string): { path: string; kind?: "file" | "folder" } | undefined;
  }
}
