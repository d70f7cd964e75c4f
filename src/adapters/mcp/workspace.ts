import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { isPlainObject } from "../../core/objects.js";
import { HARNESSES } from "../../harnesses/list.js";
import type { McpServer } from "./libraries.js";

const ROOTS_WAIT_MS = 2000;

/**
 * Gives a function that finds the folder a call is about. Some harnesses start every server in the
 * user's home folder, so the working directory is the last resort, and there it means no project.
 */
export function workspaceFinder({ server }: McpServer): (meta: unknown) => Promise<string | undefined> {
  let roots: Promise<string[]> | undefined;
  server.setNotificationHandler("notifications/roots/list_changed", () => {
    roots = undefined;
  });
  const listRoots = async (): Promise<string[]> => {
    if (!server.getClientCapabilities()?.roots) return [];
    const listed = await server.listRoots(undefined, { timeout: ROOTS_WAIT_MS });
    return listed.roots.flatMap(({ uri }) => folderAt(uri) ?? []);
  };
  return async (meta) => {
    const { ROOKERY_WORKSPACE } = process.env;
    // A harness with no folder open may leave the placeholder in its settings as it is.
    if (ROOKERY_WORKSPACE && !ROOKERY_WORKSPACE.includes("${")) return ROOKERY_WORKSPACE;
    // A client that does not answer, or whose protocol has no such request, names none.
    const named = [
      ...HARNESSES.flatMap(({ mcp }) => mcp?.foldersIn?.(meta) ?? []),
      ...(await (roots ??= listRoots().catch(() => []))),
    ];
    return runsInOneOf(named) ? undefined : (named[0] ?? folderFromVariable());
  };
}

/** The conversation that a call belongs to, where its harness names it. */
export function sessionOf(meta: unknown): string | undefined {
  const named = isPlainObject(meta) ? (meta.threadId ?? meta.sessionId) : undefined;
  return typeof named === "string" && named !== "" ? named : undefined;
}

function folderAt(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    // A root on another machine names no folder here, and the other roots still count.
    return undefined;
  }
}

/** Being started in the user's home folder says nothing about which workspace is meant. */
function runsInOneOf(folders: readonly string[]): boolean {
  if (folders.length === 0) return false;
  const here = comparable(process.cwd());
  return here !== comparable(homedir()) && folders.some((folder) => here.startsWith(comparable(folder)));
}

/** With links followed, and one separator at its end. */
function comparable(folder: string): string {
  return join(existsSync(folder) ? realpathSync.native(folder) : folder, sep);
}

function folderFromVariable(): string | undefined {
  return HARNESSES.map(({ mcp }) => mcp?.folderVariable && process.env[mcp.folderVariable]).find(Boolean);
}
