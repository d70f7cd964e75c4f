import { readdirSync, readFileSync, unlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod/mini";
import { digest } from "../../core/digest.js";
import { messageOf } from "../../core/errors.js";
import { GENERATED } from "../../core/markdown.js";
import {
  overwrite,
  readJson,
  replace,
  requireFolder,
  startOfFile,
  statOf,
} from "../../machine/plain-files.js";
import { NOTES_FILE, notesFile } from "./files.js";
import type { ViewFailure, ViewFiles, ViewFolders } from "./port.js";

// No agent's id starts with a dot, so these cannot be taken for one.
const MARK = ".written.json";
const MANIFEST = ".generated.json";

/** The only names that are ever written or removed, whatever a manifest or a record's id says. */
const VIEW_NAME = /^(?:profile\.json|[A-Z]+\.md|inbox\/README\.md|inbox\/[a-z]+\/[0-9A-Z]{26}\.md)$/;

const storedMark = z.object({
  origin: z.string(),
  rules: z.number(),
  sequence: z.number(),
  time: z.number(),
});
/** From each generated file's name to the digest of its text. */
const storedManifest = z.record(z.string(), z.string());

/** Call it only as the store's one writer. Files are not synced: the log can always make them again. */
export function viewFoldersIn(home: string): ViewFolders {
  const root = join(home, "agents");
  return {
    lastMark: () => (statOf(root)?.isDirectory() ? readJson(join(root, MARK), storedMark) : undefined),
    saveMark(mark) {
      if (!statOf(root)) return;
      requireFolder(root);
      overwrite(root, MARK, JSON.stringify(mark));
    },
    isStarted: (agent) => readJson(join(root, agent, MANIFEST), storedManifest) !== undefined,
    write(agent, views, distrust) {
      const failures: ViewFailure[] = [];
      const attempt = (path: string, work: () => void): boolean => {
        try {
          work();
          return true;
        } catch (error) {
          failures.push({ agent, path, problem: messageOf(error) });
          return false;
        }
      };
      const folder = join(root, agent);
      attempt(folder, () => {
        requireFolder(root);
        requireFolder(folder);
        writeFolder(folder, agent, views, distrust, attempt);
      });
      return failures;
    },
  };
}

function writeFolder(
  folder: string,
  agent: string,
  { files, folders }: ViewFiles,
  distrust: boolean,
  attempt: (path: string, work: () => void) => boolean,
): void {
  const before = readJson(join(folder, MANIFEST), storedManifest);
  if (!before && !statOf(join(folder, NOTES_FILE)))
    writeFileSync(join(folder, NOTES_FILE), notesFile(agent), { flag: "wx", mode: 0o600 });

  const usable = new Set(["."]);
  for (const name of folders.length > 0 ? ["inbox", ...folders] : [])
    if (usable.has(dirname(name)) && attempt(join(folder, name), () => requireFolder(join(folder, name))))
      usable.add(name);

  const manifest = new Map(
    Object.entries(
      before ??
        recovered(
          folder,
          folders.filter((name) => usable.has(name)),
        ),
    ).filter(([name]) => VIEW_NAME.test(name)),
  );
  let saved = before && manifestText(manifest);
  const save = (entries: Map<string, string>): void => {
    const text = manifestText(entries);
    if (text !== saved) overwrite(folder, MANIFEST, text);
    saved = text;
  };
  const wanted = [...files].filter(([name]) => VIEW_NAME.test(name) && usable.has(dirname(name)));
  // Listed before they exist, so that a crash leaves no file that clean-up would not know.
  const added = wanted.filter(([name]) => !manifest.has(name) && !statOf(join(folder, name)));
  for (const [name] of added) manifest.set(name, "");
  if (added.length > 0) save(manifest);

  for (const [name, text] of wanted) {
    const [path, sum] = [join(folder, name), digest(text)];
    if (manifest.get(name) === sum && !distrust && statOf(path)?.isFile()) continue;
    if (attempt(path, () => writeView(folder, name, text, manifest.has(name)))) manifest.set(name, sum);
  }
  for (const name of manifest.keys()) {
    if (files.has(name) || !folders.includes(dirname(name)) || !usable.has(dirname(name))) continue;
    const path = join(folder, name);
    if (attempt(path, () => statOf(path)?.isFile() && unlinkSync(path))) manifest.delete(name);
  }
  save(manifest);
}

/** A lost manifest's inbox entries. Without them, files that hold purged text would stay for ever. */
function recovered(folder: string, inboxes: readonly string[]): Record<string, string> {
  const names = inboxes.flatMap((inbox) =>
    readdirSync(join(folder, inbox), { withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => `${inbox}/${entry.name}`),
  );
  const generated = names.filter(
    (name) => VIEW_NAME.test(name) && startOfFile(join(folder, name)).includes(GENERATED),
  );
  return Object.fromEntries(generated.map((name) => [name, ""]));
}

function writeView(folder: string, name: string, text: string, listed: boolean): void {
  const path = join(folder, name);
  const stats = statOf(path);
  if (stats && !stats.isFile())
    throw new Error(`${stats.isSymbolicLink() ? "a link" : "a folder"} is in its place`);
  if (stats && !listed && !startOfFile(path).includes(GENERATED))
    throw new Error("a file that Rookery did not write is in its place");
  if (stats?.size !== Buffer.byteLength(text) || readFileSync(path, "utf8") !== text)
    replace(folder, name, text);
}

function manifestText(entries: Map<string, string>): string {
  return `${JSON.stringify(Object.fromEntries([...entries].toSorted(([a], [b]) => (a < b ? -1 : 1))), null, 1)}\n`;
}
