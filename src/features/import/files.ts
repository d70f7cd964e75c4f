import { basename, dirname, join } from "node:path";
import { homeOf } from "../../engine/workplace.js";
import { digestOfFile, markOf } from "./ledger.js";
import type { HomeFile, RestoredFile } from "./port.js";
import type { Run } from "./run.js";
import { PRESENT } from "./tally.js";

/** A persona, notes or another file from Rookery's own export. One that came before and was deleted since stays so. */
export async function takeFile(run: Run, file: HomeFile): Promise<void> {
  const { context, tally, importOptions } = run;
  const digest = digestOfFile(file.bytes);
  const thing = ["file", file.path, digest];
  const files = await context.ports.homeFiles!();
  const came = await context.read((snapshot) => markOf(snapshot, thing));
  const { outcome, reason, before } = came
    ? ({ outcome: "present" } as RestoredFile)
    : await files.place(file, true);
  if (outcome === "written") tally.add("file");
  else if (reason === undefined) tally.skip(file.path, PRESENT);
  else tally.fault(file.path, reason);
  if (outcome !== "written" || importOptions.dryRun) return;
  // The ledger first, so that a kill leaves no file that an undo would not know.
  const path = join(homeOf(context), file.path);
  run.entry.files.push({ folder: dirname(path), name: basename(path), digest, before });
  await run.write(async () => {});
  await files.place(file);
  await run.write((writer) => run.mark(writer, thing));
}
