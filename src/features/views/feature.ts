import { feature } from "../../engine/feature.js";

export type * from "./port.js";

export const VIEWS = feature({
  operations: {},
  async afterWrite(context, all) {
    if (context.ports.views) await (await import("./refresh.js")).refreshViews(context, all);
  },
  async onPurge(context, { type }) {
    // No view shows a page.
    const failures = type === "page" ? [] : await (await import("./refresh.js")).refreshViews(context, true);
    return failures.map(({ path }) => `${path}, which could not be written`);
  },
});
