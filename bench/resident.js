// Run as a process of its own: opens a home, asks the queries on standard input, and prints its peak memory.
import { readFileSync } from "node:fs";

const [library, home] = process.argv.slice(2);
const { open } = await import(library);
const rookery = await open({ home, cwd: process.cwd() });
let peak = 0;
for (const query of JSON.parse(readFileSync(0, "utf8"))) {
  await rookery.recall({ query });
  peak = Math.max(peak, process.memoryUsage.rss());
}
await rookery.close();
console.log(peak);
