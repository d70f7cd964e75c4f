#!/usr/bin/env node
import { run } from "./run.js";

// Standard output belongs to the result or the protocol, whatever a dependency wants to announce.
console.log = console.info = console.debug = console.error;
// A failed write is reported to its caller. Unheard, the stream's own event would crash the process.
process.stdout.on("error", () => {});

void run(process.argv.slice(2)).then((status) => {
  process.exitCode = status;
});
