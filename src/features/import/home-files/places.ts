import { isActorId } from "../../agents/index.js";
import { MIRROR_FOLDER, OWN_FOLDER } from "../../keeps/index.js";
import { INDEX_FILE, SYNCED } from "../../personas/index.js";
import { PERSONAS } from "../../projects/index.js";

// Where in a home a person's own files lie. A backup takes from there, and a restore writes nowhere else.

export const AGENTS = "agents";
const KEEPS = "keeps";
export const TOP_FOLDERS = [AGENTS, KEEPS, PERSONAS];

/** Tools make these, and git would run what lies in its own. */
const NEVER = [".git", "node_modules", "__pycache__", ".venv", ".ds_store"];
const DEEPEST = 32;

/** Whether a path from the home, with forward slashes, is such a file or leads to some. */
export function mayBeOwn(path: string): boolean {
  const parts = path.split("/");
  const isPlain = (part: string): boolean =>
    !/^\.{0,2}$|\p{Cc}/u.test(part) &&
    !NEVER.includes(part.toLowerCase()) &&
    !(process.platform === "win32" && /[\\:]|[. ]$/.test(part));
  if (parts.length > DEEPEST || !parts.every(isPlain)) return false;
  const [top, name, inside] = parts;
  if (name === undefined) return TOP_FOLDERS.includes(top!);
  if (top === PERSONAS) return name !== INDEX_FILE && name !== SYNCED;
  // Rookery's own notes on an agent's folder start with a dot.
  if (top === AGENTS) return isActorId(name) && !inside?.startsWith(".");
  // A shared keep is the team's, and the home's keep has copies of the other two folders.
  const copies = name === "home" ? [AGENTS, PERSONAS] : [];
  const isOwnKeep = name === "home" || name.startsWith("agent-");
  return (
    top === KEEPS &&
    isOwnKeep &&
    ![OWN_FOLDER, MIRROR_FOLDER, ...copies].includes(inside?.toLowerCase() ?? "")
  );
}

export function isOwnFile(path: string): boolean {
  return mayBeOwn(path) && path.split("/").length > (path.startsWith(PERSONAS) ? 1 : 2);
}
