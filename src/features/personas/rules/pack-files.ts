import type { Zippable } from "fflate";
import { digest } from "../../../core/digest.js";
import { maskSecrets } from "../../../core/secrets/mask.js";
import { PACK_NAME } from "./pack-pages.js";

/** Claude's apps refuse a skill with more files than this, with a second SKILL.md, or with unusual paths. */
const MOST_FILES = 200;
const SAFE_PATH = /^[\w.-]+(?:\/[\w.-]+)*$/;
const UNIX = 3;

/** An id in the letters that every harness and uploader takes. Ids that differ stay apart. */
export function asciiName(id: string): string {
  if (/^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(id)) return id;
  return [...(id.match(/[a-z0-9]+/g) ?? ["persona"]), digest(id).slice(0, 6)].join("-");
}

export function isPackable(path: string): boolean {
  return SAFE_PATH.test(path) && !/(?:^|\/)(?:\.\.?\/|skill\.md$)/i.test(path);
}

export function packWarnings(files: number): string[] {
  return files > MOST_FILES
    ? [
        `The pack has ${files} files, and Claude's apps take ${MOST_FILES}. Remove some personas or their files.`,
      ]
    : [];
}

/** Entry by entry, so that a key with no end hides no others, and without the markup that would hide a secret. */
export async function maskRendered(markdown: string): Promise<string> {
  let masked = "";
  for (const entry of markdown.split(/^(?=- |#)/m)) {
    const bare = entry.replace(/\\([\\<[`])/g, "$1").replace(/^- _(.*?)_:/, "- $1:");
    const safe = await maskSecrets(bare);
    masked += safe === bare ? entry : safe.trimEnd() + entry.slice(entry.trimEnd().length);
  }
  return masked;
}

export async function maskFile(content: Uint8Array): Promise<Buffer> {
  const bytes = Buffer.from(content);
  const isText = bytes.equals(Buffer.from(bytes.toString()));
  return isText ? Buffer.from(await maskSecrets(bytes.toString())) : bytes;
}

export async function zipSkill(files: ReadonlyMap<string, Buffer>): Promise<Uint8Array> {
  const { zipSync } = await import("./libraries.js");
  const entries: Zippable = {};
  for (const [path, content] of files) {
    const mode = content.toString("latin1", 0, 2) === "#!" ? 0o100755 : 0o100644;
    entries[`${PACK_NAME}/${path}`] = [content, { os: UNIX, attrs: mode * 0x10000 }];
  }
  return zipSync(entries);
}
