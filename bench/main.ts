import { cpus, devNull } from "node:os";
import { parseArgs } from "node:util";
import { benchConfident } from "./confident.js";
import { benchImport } from "./import.js";
import { benchPeers } from "./peers.js";
import { benchQuality } from "./quality.js";
import { benchServer } from "./server.js";
import { benchServerQuality } from "./server-quality.js";
import { setNames } from "./sets.js";
import { benchSignals } from "./signals.js";
import { benchSpeed, LARGE } from "./speed.js";
import { benchSync } from "./sync.js";
import { benchScan, benchUse } from "./upkeep.js";
import { benchVectors } from "./vectors.js";
import { benchViewer } from "./viewer.js";
import { workloadOf } from "./workload.js";
import { benchWrites } from "./writes.js";

const { values, positionals } = parseArgs({
  options: {
    sets: { type: "string", default: "../shared/recall-sets" },
    sizes: { type: "string", default: `10000,${LARGE}` },
    megabytes: { type: "string", default: "500" },
  },
  allowPositionals: true,
});
const parts =
  positionals.length > 0 ? positionals : ["quality", "confident", "speed", "writes", "sync", "upkeep"];
// The user's git settings and hooks would be measured too.
Object.assign(process.env, { GIT_CONFIG_GLOBAL: devNull, GIT_CONFIG_NOSYSTEM: "1" });
const sizes = values.sizes
  .split(",")
  .map(Number)
  .toSorted((a, b) => a - b);
const names = setNames(values.sets);

console.log(
  `Node ${process.versions.node}, ${process.platform}, ${cpus().length} cores of ${cpus()[0]?.model}\n`,
);
const [semantic, deep] = [parts.includes("semantic"), parts.includes("deep")];
if (names.length === 0)
  console.log(
    `No recall sets in ${values.sets}, so quality is not measured. Name their folder with --sets.\n`,
  );
else if (parts.includes("quality") || semantic || deep)
  await benchQuality(values.sets, names, { semantic, deep });
if (parts.includes("signals")) await benchSignals(values.sets, names);
if (parts.includes("confident")) await benchConfident(values.sets, names);
if (parts.includes("speed")) await benchSpeed(workloadOf(values.sets, names, sizes.at(-1)!), sizes);
if (parts.includes("vectors")) await benchVectors(workloadOf(values.sets, names, sizes.at(-1)!));
if (parts.includes("writes")) await benchWrites();
if (parts.includes("sync")) await benchSync(workloadOf(values.sets, names, LARGE));
if (parts.includes("upkeep")) {
  await benchUse(values.sets, names);
  await benchScan(workloadOf(values.sets, names, LARGE));
}
if (parts.includes("import"))
  await benchImport(workloadOf(values.sets, names, LARGE), Number(values.megabytes));
if (parts.includes("server")) await benchServer(workloadOf(values.sets, names, sizes.at(-1)!));
if (parts.includes("server-quality"))
  await benchServerQuality(values.sets, names, parts.includes("by-meaning"));
if (parts.includes("viewer")) await benchViewer(workloadOf(values.sets, names, sizes.at(-1)!));
if (parts.includes("peers")) await benchPeers(values.sets, names);
