import { createHash } from "node:crypto";
import {
  closeSync,
  createReadStream,
  existsSync,
  mkdirSync,
  openSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { messageOf, RookeryError, systemCode } from "../../../../core/errors.js";
import type { Progress } from "../../../../engine/operation.js";
import type { ListedModel, RemoteFile } from "./catalog.js";

const SILENCE_MS = 120_000;
const MEGABYTE = 1e6;

export function hasSize(folder: string, { name, bytes }: RemoteFile): boolean {
  return statSync(join(folder, name), { throwIfNoEntry: false })?.size === bytes;
}

export async function isWhole(folder: string, file: RemoteFile): Promise<boolean> {
  return hasSize(folder, file) && (await sha256Of(join(folder, file.name))) === file.sha256;
}

/** A file gets its name only when its checksum is right. Until then it is a part, which the next try continues. */
export async function download(
  { repository, revision }: ListedModel,
  file: RemoteFile,
  folder: string,
  progress: Progress,
): Promise<void> {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/+$/, "");
  const [url, part] = [
    `${hub}/${repository}/resolve/${revision}/${file.name}`,
    join(folder, `${file.name}.part`),
  ];
  const failure = (problem: string, cause?: unknown): RookeryError =>
    new RookeryError(
      "unreachable",
      `${file.name} of ${repository} could not be fetched: ${problem}.`,
      "Run it again to go on from there. HF_ENDPOINT names a mirror, and --model a folder.",
      { cause },
    );
  mkdirSync(dirname(part), { recursive: true });
  let held = existsSync(part) ? statSync(part).size : 0;
  const stop = new AbortController();
  const silence = setTimeout(() => stop.abort(new Error("the server went silent")), SILENCE_MS);
  let output: number | undefined;
  try {
    if (held < file.bytes) {
      const response = await fetch(url, {
        headers: held > 0 ? { range: `bytes=${held}-` } : {},
        signal: stop.signal,
      });
      if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
      if (response.status !== 206) held = 0;
      output = openSync(part, held > 0 ? "a" : "w");
      for await (const chunk of response.body as AsyncIterable<Uint8Array>) {
        silence.refresh();
        writeFileSync(output, chunk);
        if ((held += chunk.length) > file.bytes) break;
        progress(
          `Fetching ${file.name}, in MB`,
          Math.floor(held / MEGABYTE),
          Math.ceil(file.bytes / MEGABYTE),
        );
      }
    }
  } catch (error) {
    if (systemCode(error) === "ENOSPC")
      throw new RookeryError("disk_full", `There is no room for ${part}.`, "Free some, then run it again.");
    throw failure(messageOf((error as Error).cause ?? error), error);
  } finally {
    clearTimeout(silence);
    if (output !== undefined) closeSync(output);
  }
  if ((await sha256Of(part)) !== file.sha256) {
    rmSync(part);
    throw failure("its checksum is wrong");
  }
  renameSync(part, join(folder, file.name));
}

export async function sha256Of(path: string): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of createReadStream(path)) hash.update(chunk as Buffer);
  return hash.digest("hex");
}
