import { isDeepStrictEqual } from "node:util";
import { isPlainObject } from "../../core/objects.js";
import type { Harness } from "../harness.js";
import { type Registered, recognise, wordsOf } from "./commands.js";
import type { Path } from "./formats/format.js";
import type { HooksPart, ServerPart } from "./parts.js";
import { type Settings, valueAt } from "./settings.js";

/** A settings entry where Rookery's server or hook belongs. Without `own`, setup did not write it. */
export interface FoundEntry {
  readonly path: Path;
  readonly own?: Registered;
}

/** The rest of an entry is only filled in where missing, so that what the user tuned or approved stays. */
const MANAGED = new Set(["command", "args"]);

function serverPaths(settings: Settings, { at }: ServerPart): Path[] {
  return typeof at === "function" ? at(settings) : [at];
}

export function findServers(settings: Settings, part: ServerPart, harness: string): FoundEntry[] {
  return serverPaths(settings, part)
    .filter((path) => settings.get(path) !== undefined)
    .map((path) => {
      const words = [settings.get([...path, "command"]), ...settings.list([...path, "args"])].flat();
      return { path, own: recognise("server", harness, words) };
    });
}

/** Replaces an entry that setup did not write, so the caller checks for `--force` first. */
export function addServer(settings: Settings, part: ServerPart, harness: string): void {
  for (const { path, own } of findServers(settings, part, harness)) if (!own) settings.remove(path);
  for (const path of serverPaths(settings, part)) update(settings, path, part.entry);
}

export function removeServer(settings: Settings, part: ServerPart, harness: string): void {
  for (const { path, own } of findServers(settings, part, harness)) if (own) settings.remove(path);
}

function update(settings: Settings, path: Path, wanted: unknown): void {
  if (settings.get(path) === undefined || MANAGED.has(String(path.at(-1)))) settings.set(path, wanted);
  else if (isPlainObject(wanted)) {
    for (const [key, value] of Object.entries(wanted)) update(settings, [...path, key], value);
  }
}

/** Every handler that runs Rookery's hook, under any event. One written by hand has no `own`. */
export function findHooks(settings: Settings, { shape }: HooksPart, harness: string): FoundEntry[] {
  const itemsOf = (path: Path): Path[] => settings.list(path).map((_item, index) => [...path, index]);
  return Object.keys(settings.get(["hooks"]) ?? {})
    .flatMap((event) => itemsOf(["hooks", event]))
    .flatMap((path) => (shape === "flat" ? [path] : itemsOf([...path, "hooks"])))
    .flatMap((path): FoundEntry[] => {
      const line = settings.get([...path, "command"]);
      if (typeof line !== "string") return [];
      const own = recognise("hook", harness, wordsOf(line));
      if (own) return [{ path, own: { ...own, asLine: true } }];
      const whole = [line, ...settings.list([...path, "args"])].join(" ");
      return /(?:rookery|dist.cli\.cjs)\b.*\shook\s.*--harness\b/.test(whole) ? [{ path }] : [];
    });
}

/** Leaves one handler for each event. A new one goes last, since Codex ties each approval to a position. */
export function addHooks(
  settings: Settings,
  part: HooksPart,
  { name: harness, events }: Pick<Harness, "name" | "events">,
  command: string,
): void {
  const found = findHooks(settings, part, harness);
  const firstOwn = (among: FoundEntry[], event: unknown): FoundEntry | undefined =>
    among.find(({ path, own }) => own && path[1] === event);
  for (const hook of found.toReversed()) {
    const event = String(hook.path[1]);
    if (!Object.hasOwn(events, event) || hook !== firstOwn(found, event))
      settings.remove(unitOf(settings, hook.path));
  }
  if (part.base) startFrom(settings, part.base);

  for (const [event, { matcher }] of Object.entries(events)) {
    const timeout = part.timeouts?.[event] ?? part.timeout;
    const handler = { ...(part.shape === "grouped" && { type: "command" }), command, timeout };
    const existing = firstOwn(findHooks(settings, part, harness), event)?.path;
    if (existing) {
      update(settings, existing, handler);
      const unit = unitOf(settings, existing);
      // Where the user's handlers are in the same group, its matcher is left as it is.
      if (matcher !== undefined && unit.length === 3) settings.set([...unit, "matcher"], matcher);
    } else {
      const added = {
        ...(matcher && { matcher }),
        ...(part.shape === "flat" ? handler : { hooks: [handler] }),
      };
      settings.set(["hooks", event, settings.list(["hooks", event]).length], added);
    }
  }
}

export function removeHooks(settings: Settings, part: HooksPart, harness: string): void {
  const found = findHooks(settings, part, harness).filter(({ own }) => own);
  for (const { path } of found.toReversed()) settings.remove(unitOf(settings, path));
  if (found.length === 0 || !isDeepStrictEqual(settings.get([]), part.base)) return;
  const earlier = part.file.format.parse(settings.empties["[]"] ?? "");
  for (const key of Object.keys(part.base ?? {}))
    if (valueAt(earlier, [key]) === undefined) settings.remove([key]);
}

function startFrom(settings: Settings, base: Readonly<Record<string, unknown>>): void {
  if (isDeepStrictEqual(settings.get([]), base)) settings.keep([]);
  if (!isDeepStrictEqual(settings.get([]), {})) return;
  for (const [key, value] of Object.entries(base)) settings.set([key], value);
}

/** A handler's group if it is alone there, or else the handler. */
function unitOf(settings: Settings, handler: Path): Path {
  return settings.list(handler.slice(0, -1)).length === 1 ? handler.slice(0, 3) : handler;
}
