import type { Marks, PageFolder } from "../projects/index.js";
import type { Survey } from "./rules/scaffold.js";

declare module "../../engine/workplace.js" {
  interface Ports {
    /** The folders of pages in a project's checkouts, as far as this machine has seen them. */
    pageFolders(marks: Marks): PageFolder[];
  }
}

declare module "../projects/port.js" {
  interface Checkout {
    survey(): Promise<Survey>;
    /** How many commits were made since STATE was saved at this time, or was last committed. */
    commitsAfter(time: string): Promise<number>;
    /** Whether git sees the pages. Given `wanted`, it first edits `.git/info/exclude` to that end. */
    tracking(wanted?: "track" | "hide"): Promise<boolean>;
  }
}
