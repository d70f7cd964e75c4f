import { spawn } from "node:child_process";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { inScratch, open, printTable } from "./scratch.js";
import { MB, Talker } from "./transcripts.js";
import type { Workload } from "./workload.js";

// Whether an import's memory stays bounded and its time follows its size, while another agent writes.

const CLI = fileURLToPath(new URL("../dist/cli.cjs", import.meta.url));
const PEAK = fileURLToPath(new URL("peak.cjs", import.meta.url));
const TOOL_CALLS = 8;
const WRITE_EVERY_MS = 200;

type Case = readonly [
  name: string,
  share: number,
  write: (talker: Talker, path: string, bytes: number) => number,
];

/** Each has that share of the size that was asked for. */
const CASES: readonly Case[] = [
  ...[0.25, 1].map(
    (share): Case => ["Transcripts", share, (talker, path, bytes) => talker.folder(path, bytes, TOOL_CALLS)],
  ),
  ...[0.05, 0.2].map(
    (share): Case => ["Only turns", share, (talker, path, bytes) => talker.folder(path, bytes, 0)],
  ),
  ["One file, with lines of 15 MB", 1.4, (talker, path, bytes) => talker.file(path, bytes, TOOL_CALLS)],
  ...[0.1, 0.4].map(
    (share): Case => ["ChatGPT", share, (talker, path, bytes) => talker.chatgpt(path, bytes)],
  ),
];

export async function benchImport({ texts }: Workload, megabytes: number): Promise<void> {
  const rows = [
    [
      "Import",
      "MB",
      "Turns",
      "Time",
      "CPU time",
      "MB a second",
      "Peak memory (target: 300 MB)",
      "Longest other write",
    ],
  ];
  for (const [name, share, write] of CASES)
    await inScratch(async (folder) => {
      const size = megabytes * share;
      const turns = write(new Talker(texts), join(folder, "source"), size * MB);
      const { seconds, cpuSeconds, bytes, longestMs, imported } = await imports(folder);
      if (imported !== turns) throw new Error(`${name}: ${imported} of ${turns} turns were imported.`);
      rows.push([
        name,
        size.toFixed(0),
        turns.toLocaleString("en"),
        `${seconds.toFixed(1)} s`,
        `${cpuSeconds.toFixed(1)} s`,
        (size / seconds).toFixed(1),
        `${(bytes / MB).toFixed(0)} MB`,
        `${longestMs.toFixed(0)} ms`,
      ]);
    });
  printTable(rows);
}

async function imports(
  folder: string,
): Promise<Record<"seconds" | "cpuSeconds" | "bytes" | "longestMs" | "imported", number>> {
  const home = join(folder, "home");
  const other = await open({ home, cwd: folder, actor: { kind: "agent", id: "other" } });
  await other.remember({ text: "The import is about to start" });

  const started = performance.now();
  const child = spawn(process.execPath, ["--require", PEAK, CLI, "--json", "import", "source"], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, ROOKERY_HOME: home },
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const ended = Promise.all(child.stdio.slice(1).map((stream) => text(stream as Readable))).then(
    ([printed = "", complaints, peak = ""]) => ({ printed, complaints, peak, at: performance.now() }),
  );
  let longestMs = 0;
  for (let count = 0; !(await Promise.race([ended, sleep(WRITE_EVERY_MS)])); count += 1) {
    const before = performance.now();
    await other.remember({ text: `Build ${count} is green` });
    longestMs = Math.max(longestMs, performance.now() - before);
  }
  await other.close();

  const { printed, complaints, peak, at } = await ended;
  const imported = /"imported":\s*(\d+)/.exec(printed)?.[1];
  if (imported === undefined) throw new Error(`The import failed: ${printed}${complaints}`);
  const used = JSON.parse(peak) as { bytes: number; cpuSeconds: number };
  return { ...used, seconds: (at - started) / 1000, longestMs, imported: Number(imported) };
}
