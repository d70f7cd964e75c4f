// Loaded into a command: as that exits, it writes its peak resident memory and its CPU time to descriptor 3.
const { existsSync, readFileSync, writeSync } = require("node:fs");

const STATUS = "/proc/self/status";

process.on("exit", () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  // On Linux, maxRSS starts from that of the parent.
  const kibibytes = existsSync(STATUS) ? /VmHWM:\s*(\d+)/.exec(readFileSync(STATUS, "utf8"))[1] : maxRSS;
  writeSync(3, JSON.stringify({ bytes: kibibytes * 1024, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6 }));
});
