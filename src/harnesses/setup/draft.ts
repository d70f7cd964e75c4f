import { basename, join } from "node:path";
import { digest } from "../../core/digest.js";
import type { Harness } from "../harness.js";
import { commandFor, type Registered } from "./commands.js";
import { commandInPlugin } from "./copies.js";
import { type FoundEntry, findHooks, findServers } from "./entries.js";
import { isFolder, isLink, mentions, readText, realPath } from "./files.js";
import type { Installation } from "./installation.js";
import { readManifest, type SetupManifest } from "./manifest.js";
import type { Caution, Description, SettingsFile } from "./parts.js";
import { type Empties, Settings } from "./settings.js";

const OWN_COMMAND = /\bcli\.cjs\b[\s\S]{1,80}--(?:as|harness)\b/;

/** A file's text before and after setup, which may be the same. Undefined means that there is no file. */
export interface SettingsEdit {
  readonly path: string;
  readonly before?: string;
  readonly after?: string;
  readonly kind: "settings" | "plugin" | "skill" | "rules";
  /** Kept in the manifest, so that a removal can restore those containers. */
  readonly empties?: Empties;
  /** Where `before` is saved, when it holds something of the user's that `--force` takes away. */
  readonly backup?: string;
}

/** One harness's files as they are, and the edits that are planned for them. It writes nothing. */
export class Draft {
  /** The harness's name. */
  readonly harness: string;
  readonly events: Harness["events"];
  readonly installation: Installation;
  readonly description: Description;
  readonly manifest: SetupManifest;
  readonly #opened = new Map<string, { before?: string; settings: Settings }>();

  private constructor({ name, events }: Harness, description: Description, installation: Installation) {
    this.harness = name;
    this.events = events;
    this.installation = installation;
    this.description = description;
    this.manifest = readManifest(installation.home);
  }

  static async of(harness: Harness, installation: Installation): Promise<Draft> {
    const describe = await harness.setup();
    const [command, ...args] = commandFor("server", harness.name, installation);
    return new Draft(harness, describe({ command: command!, args }), installation);
  }

  static ofEach(harnesses: readonly Harness[], installation: Installation): Promise<Draft[]> {
    return Promise.all(harnesses.map((harness) => Draft.of(harness, installation)));
  }

  get installed(): boolean {
    return isFolder(this.description.home);
  }

  open({ path, format }: SettingsFile): Settings {
    if (!this.#opened.has(path)) {
      const before = readText(path);
      const settings = new Settings(path, format, before, this.manifest.empties[realPath(path)]);
      this.#opened.set(path, { before, settings });
    }
    return this.#opened.get(path)!.settings;
  }

  entries(): (FoundEntry & { file: string })[] {
    const { server, hooks } = this.description;
    const from = ({ path: file }: SettingsFile, found: FoundEntry[]): (FoundEntry & { file: string })[] =>
      found.map((entry) => ({ ...entry, file }));
    return [
      ...from(server.file, findServers(this.open(server.file), server, this.harness)),
      ...(hooks ? from(hooks.file, findHooks(this.open(hooks.file), hooks, this.harness)) : []),
    ];
  }

  /** The user's settings that are in the way. */
  cautions(): Caution[] {
    return (this.description.cautions ?? []).filter(({ file, at, when }) => this.open(file).get(at) === when);
  }

  /** Rookery's own commands, each once. */
  registered(): Registered[] {
    const { plugin } = this.description;
    const all = [...this.entries().map(({ own }) => own), plugin && commandInPlugin(plugin, this.harness)];
    const own = all.filter((command) => command !== undefined);
    return [...new Map(own.map((command) => [command.words.join("\0"), command])).values()];
  }

  /** Whether the harness has entries of setup's, even in a file that no longer parses. */
  isSetUp({ orByHand = false } = {}): boolean {
    try {
      return this.installed && (this.registered().length > 0 || (orByHand && this.entries().length > 0));
    } catch {
      const { server, hooks } = this.description;
      return [server, hooks].some((part) => part && mentions(part.file.path, OWN_COMMAND));
    }
  }

  settingsEdits(): SettingsEdit[] {
    return [...this.#opened].map(([path, { before, settings }]) => ({
      path,
      kind: "settings",
      before,
      // A link is the user's, so its target is emptied and not deleted.
      after: settings.text ?? (isLink(path) ? blankLike(before!) : undefined),
      empties: settings.empties,
    }));
  }

  withBackup(edit: SettingsEdit): SettingsEdit {
    const name = `${digest(edit.before)}-${basename(edit.path)}`;
    return { ...edit, backup: join(this.installation.home, "setup", "replaced", name) };
  }
}

function blankLike(text: string): string {
  return text.trimStart().startsWith("{") ? "{}\n" : "";
}
