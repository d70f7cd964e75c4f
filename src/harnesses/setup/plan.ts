import { basename } from "node:path";
import { commandFor, commandLine } from "./commands.js";
import { bundlesOf, inspect, skillFolder } from "./copies.js";
import type { Draft, SettingsEdit } from "./draft.js";
import { addHooks, addServer, removeHooks, removeServer } from "./entries.js";
import { isLink, realPath } from "./files.js";
import { syncSkillName } from "./sync-skill.js";

export interface Plan {
  readonly edits: readonly SettingsEdit[];
  /** What is in the way, and only `--force` replaces. The edits assume that it does. */
  readonly conflicts: readonly string[];
  readonly notes: readonly string[];
}

export function isChange({ before, after }: SettingsEdit): boolean {
  return before !== after;
}

export function planSetup(draft: Draft, force: boolean): Plan {
  const { harness, installation, description, manifest } = draft;
  const { server, hooks } = description;
  const foreign = draft.entries().filter(({ own }) => !own);
  const conflicts = foreign.map(
    ({ file, path }) => `${file} has "${path.join(".")}", which setup did not write`,
  );
  const notes = draft
    .cautions()
    .map(({ file, at, when, say }) => `${file.path} sets ${at.join(".")} to ${String(when)}, so ${say}.`);

  addServer(draft.open(server.file), server, harness);
  if (hooks)
    addHooks(
      draft.open(hooks.file),
      hooks,
      { name: harness, events: draft.events },
      commandLine(commandFor("hook", harness, installation)),
    );

  const copies: SettingsEdit[] = [];
  for (const bundle of bundlesOf(harness, description, installation, manifest)) {
    for (const { path, text, wanted, foreign: changed } of inspect(bundle, manifest)) {
      const edit = { path, kind: bundle.kind, before: text, after: wanted };
      if (!changed) copies.push(edit);
      // A plugin holds the command, so it has to be right. The user's own wording of the rest does no harm.
      else if (force || bundle.kind === "plugin") {
        conflicts.push(`${path} is not as setup wrote it`);
        copies.push(draft.withBackup(edit));
      } else notes.push(`${path} is not as setup wrote it, and stays. --force replaces it.`);
    }
  }
  const settings = draft
    .settingsEdits()
    .map((edit) => (foreign.some(({ file }) => file === edit.path) ? draft.withBackup(edit) : edit));
  return { edits: [...copies, ...settings], conflicts, notes };
}

/** `staying` are the other harnesses, which keep a skill that they share with this one. */
export function planRemoval(draft: Draft, force: boolean, staying: readonly Draft[]): Plan {
  const { harness, installation, description, manifest } = draft;
  const { server, hooks } = description;
  const notes = draft
    .entries()
    .filter(({ own }) => !own)
    .map(({ file, path }) => `${file} has "${path.join(".")}", which setup did not write. It stays.`);

  const wasSetUp = draft.isSetUp();
  removeServer(draft.open(server.file), server, harness);
  if (hooks) removeHooks(draft.open(hooks.file), hooks, harness);
  const edits = draft.settingsEdits().map((edit): SettingsEdit => ({ ...edit, empties: undefined }));

  for (const bundle of bundlesOf(harness, description, installation, manifest)) {
    const isOwn = basename(bundle.root) === syncSkillName(harness);
    if (bundle.kind === "skill" && !isOwn && sharesSkill(draft, staying)) continue;
    for (const { path, text, foreign } of inspect(bundle, manifest)) {
      // The user installed it some other way.
      if (!wasSetUp && !Object.hasOwn(manifest.copies, realPath(path))) continue;
      const edit = { path, kind: bundle.kind, before: text };
      // Behind a link may be the package's own copy.
      if (isLink(bundle.root) || isLink(path)) notes.push(`${path} is behind a link of yours, and stays.`);
      else if (!foreign) edits.push(edit);
      else if (force) edits.push(draft.withBackup(edit));
      else notes.push(`${path} is not as setup wrote it, and stays. --force removes it.`);
    }
  }
  return { edits, conflicts: [], notes };
}

function sharesSkill({ description }: Draft, others: readonly Draft[]): boolean {
  const folder = realPath(skillFolder(description));
  return others.some((other) => realPath(skillFolder(other.description)) === folder && other.isSetUp());
}
