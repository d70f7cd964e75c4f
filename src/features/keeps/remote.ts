import type { ResultOf } from "../../app.js";
import { notWithServer, type RemoteRules } from "../../engine/remote.js";

/** Records are everyone's as soon as they are written. Only the files of pages can be behind. */
export const REMOTE_SYNC: RemoteRules = {
  async run(call, input) {
    if (input.keep !== undefined) throw notWithServer("sync");
    const folder = call.scope.checkout()?.pages();
    const read = (): Map<string, string> => {
      const pages = call.scope.checkout()?.pages();
      return new Map(pages?.exists ? pages.read().files.map(({ name, text }) => [name, text]) : []);
    };
    const before = read();
    const merged = await call.onServer("page.merge", {});
    const after = read();
    const changedFiles = [...new Set([...before.keys(), ...after.keys()])].filter(
      (name) => before.get(name) !== after.get(name),
    );
    const report = {
      keep: call.server.workspace,
      folder: folder?.path ?? "",
      committed: false,
      pushed: false,
      arrived: [],
      retired: [],
      shared: [],
      held: [],
      heldCount: 0,
      races: [],
      skipped: [],
    };
    return {
      keeps: [{ ...report, ...merged, receivedFiles: changedFiles.length, changedFiles }],
      others: [],
    } satisfies ResultOf<"sync">;
  },
};
