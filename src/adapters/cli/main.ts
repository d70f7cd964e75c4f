import { run } from "./run.js";

// Standard output belongs to the result or the protocol, whatever a dependency wants to announce.
console.log = console.info = console.debug = console.error;

void run(process.argv.slice(2)).then((status) => (process.exitCode = status));
