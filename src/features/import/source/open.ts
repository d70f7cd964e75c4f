import { statSync } from "node:fs";
import { basename } from "node:path";
import { invalidField, messageOf, RookeryError, systemCode } from "../../../core/errors.js";
import { resolvedPath } from "../../../machine/paths.js";
import { databaseFile } from "../../../store/sqlite/files.js";
import {
  copyDatabase,
  DATABASE_HEADER,
  type ForeignDatabase,
  openForeign,
  SIDE_FILES,
} from "../../../store/sqlite/foreign.js";
import { startOf, unreadableFile } from "../formats/files.js";
import { type OpenSource, PACKED, type SourceFile } from "../formats/source.js";
import { heldAt, heldBeside, listFolder } from "./disk.js";
import type { HeldSource, SourceListing } from "./held.js";
import { unpacked } from "./packed.js";
import { dropLeftCopies, Scratch } from "./scratch.js";
import { listZip, ZIP_HEADERS } from "./zip.js";

/** `path` is absolute. The store of `home` is never among the files: opening it would drop SQLite's locks. */
export async function openSource(path: string, home?: string): Promise<OpenSource> {
  dropLeftCopies();
  const scratch = new Scratch();
  try {
    return await sourceAt(path, home === undefined ? undefined : resolvedPath(databaseFile(home)), scratch);
  } catch (cause) {
    scratch.close();
    const code = systemCode(cause);
    if (code === "ENOENT" || code === "ENOTDIR")
      throw new RookeryError("not_found", `There is no file or folder ${path}.`, "Check the path.");
    if (!code) throw cause;
    throw new RookeryError("invalid_input", `${path} cannot be read (${code}).`, "Check its permissions.", {
      cause,
    });
  }
}

async function sourceAt(path: string, store: string | undefined, scratch: Scratch): Promise<OpenSource> {
  const isLive = (file: HeldSource): boolean =>
    store !== undefined &&
    file.path !== undefined &&
    resolvedPath(file.path).replace(/-(?:wal|shm)$/, "") === store;
  const stats = statSync(path);
  if (!stats.isDirectory() && !stats.isFile())
    throw invalidField("path", `names ${path}, which is no file or folder`, "Save it as a file first.");
  const named = stats.isFile() ? heldAt(path, basename(path), stats) : undefined;
  if (named && isLive(named))
    throw invalidField("path", "is this home's own store", "Give another tool's data, or an export.");

  const furthest = new Map<HeldSource, number>();
  let bytesRead = 0;
  const onRead = (file: HeldSource, bytes: number): void => {
    const gain = bytes - (furthest.get(file) ?? 0);
    if (gain <= 0) return;
    furthest.set(file, bytes);
    bytesRead += gain;
  };
  let listing: SourceListing;
  const view = (held: HeldSource): SourceFile => {
    const beside = (ending: string): HeldSource | undefined =>
      listing.files.find(({ name }) => name === held.name + ending);
    return viewOf(held, scratch, beside, onRead);
  };
  const isZip = named && ZIP_HEADERS.includes(await startOf(view({ ...named, name: "" }), 4));
  const single = isZip ? undefined : named;
  if (isZip) listing = { files: await listZip(path, stats.size, scratch), passedOver: [] };
  else listing = single ? { files: [single], passedOver: [] } : listFolder(path);
  bytesRead = 0;

  const files = listing.files
    .filter((file) => !isLive(file))
    .toSorted((one, other) => (one.name < other.name ? -1 : 1))
    .map(view);
  const byName = new Map([
    ...files.map((file) => [file.name.toLowerCase(), file] as const),
    ...files.map((file) => [file.name, file] as const),
  ]);
  return {
    path,
    only: single && files[0],
    files,
    file(name) {
      const listed = byName.get(name) ?? byName.get(name.toLowerCase());
      const held = single && !listed ? heldBeside(path, name) : undefined;
      return held && !isLive(held) ? view(held) : listed;
    },
    passedOver: listing.passedOver,
    bytesRead: () => bytesRead,
    close: () => scratch.close(),
  };
}

function viewOf(
  held: HeldSource,
  scratch: Scratch,
  beside: (ending: string) => HeldSource | undefined,
  onRead: (file: HeldSource, bytes: number) => void,
): SourceFile {
  async function* stored(): AsyncGenerator<Uint8Array> {
    let bytes = 0;
    for await (const chunk of held.chunks()) {
      onRead(held, (bytes += chunk.length));
      yield chunk;
    }
  }
  const unreadable = (error: unknown): RookeryError =>
    error instanceof RookeryError
      ? error
      : unreadableFile(
          held,
          `cannot be read (${systemCode(error) ?? messageOf(error)})`,
          systemCode(error) ? "Check its permissions, and the free space." : "Export it again.",
        );
  const isPacked = PACKED.test(held.name);
  async function openCopy(): Promise<ForeignDatabase | undefined> {
    if (isPacked || (await startOf(file, DATABASE_HEADER.length)) !== DATABASE_HEADER) return undefined;
    const copy = scratch.newPath();
    if (held.path) await copyDatabase(held.path, copy);
    else
      for (const ending of ["", ...SIDE_FILES]) {
        const part = beside(ending);
        if (part) await scratch.copyOf(part, copy + ending);
      }
    const opened = scratch.closing(openForeign(copy, held.name));
    scratch.unlink(copy);
    return opened;
  }
  let database: Promise<ForeignDatabase | undefined> | undefined;
  const file: SourceFile = {
    name: held.name,
    size: held.size,
    modifiedAt: held.modifiedAt,
    async *bytes() {
      try {
        yield* isPacked ? unpacked(held, stored()) : stored();
      } catch (error) {
        throw unreadable(error);
      }
    },
    database: () => (database ??= openCopy().catch((error: unknown) => Promise.reject(unreadable(error)))),
  };
  return file;
}
