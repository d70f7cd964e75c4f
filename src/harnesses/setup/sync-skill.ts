import { basename, dirname, join } from "node:path";
import { digest } from "../../core/digest.js";
import { readKeeps } from "../../features/keeps/git/keep.js";
import { HARNESS_NAMES } from "../list.js";
import { commandLine, homeFlag } from "./commands.js";
import { realPath } from "./files.js";
import type { Installation } from "./installation.js";
import type { SetupManifest } from "./manifest.js";

export interface SyncSkill {
  readonly root: string;
  /** Nothing where the keep is gone, so that the skill goes too. */
  readonly text?: string;
}

/** The skills that sync an agent's keep. A harness gets that of its own agent, and of each agent that has no harness. */
export function syncSkills(
  harness: string,
  skills: string,
  installation: Installation,
  { copies }: SetupManifest,
): SyncSkill[] {
  const others = new Set(HARNESS_NAMES.filter((other) => other !== harness).map(syncSkillName));
  const wanted = new Map<string, string | undefined>();
  for (const folder of Object.keys(copies).map((path) => dirname(path)))
    if (dirname(folder) === realPath(skills) && folder.endsWith("-sync"))
      wanted.set(basename(folder), undefined);
  for (const { agent } of readKeeps(installation.home))
    if (agent !== undefined) wanted.set(syncSkillName(agent), textFor(agent, installation));
  return [...wanted]
    .filter(([name]) => !others.has(name))
    .map(([name, text]) => ({ root: join(skills, name), text }));
}

/** A skill's name has only lower-case letters, digits and single hyphens. */
export function syncSkillName(agent: string): string {
  const words = /^[\w.-]{1,58}$/.test(agent)
    ? agent.match(/[a-z0-9]+/g)!.join("-")
    : digest(agent).slice(0, 8);
  return `${words}-sync`;
}

function textFor(agent: string, installation: Installation): string {
  const rookery = commandLine([
    installation.node,
    installation.cli,
    ...homeFlag(installation),
    "--as",
    agent,
  ]);
  return `---
name: ${syncSkillName(agent)}
description: Save everything that ${agent} has to git with Rookery, its files and its memory. Use when the user says "${syncSkillName(agent)}" or "sync", and after work that is worth keeping.
---

Run this, and tell the user in one line what it saved:

    ${rookery} sync

If it stops, its message names the cause and the next step.

- **SYNC FILE OVER LIMIT**: run the same command with \`keep archive FILE\` in place of \`sync\`. Then shorten
  the file, keeping what is still true, and sync again. Do not raise the limit.
- **A secret, or a project's first sync**: show the message to the user. Never pass \`--allow\` or \`--yes\` yourself.
- **Held**: show the list to the user, who decides what the team gets. All else was saved.
- **The remote cannot be reached**: it is committed here, and the next sync pushes it.
- **A conflict**: read both versions, keep what is right in the file, and delete the copy.
`;
}
