import { existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../../core/digest.js";
import { hasCode, invalidField, RookeryError } from "../../core/errors.js";
import { LIMITS } from "../../core/limits.js";
import { defined } from "../../core/objects.js";
import { nearNames } from "../../core/suggest.js";
import { asFlag, flag, nonBlankText, type Parsed, phrase, required } from "../../engine/fields.js";
import { type Context, operation } from "../../engine/operation.js";
import { type Warned, warned } from "../../engine/warnings.js";
import { homeOf } from "../../engine/workplace.js";
import { resolvedPath } from "../../machine/paths.js";
import {
  agentRecordId,
  agentType,
  allAgents,
  decideCreateAgent,
  knownAgent,
  readActorId,
  unknownAgent,
} from "../agents/index.js";
import { requireKeeper, withKeeps } from "./choose.js";
import { describePurpose, ensureConfig, type Purpose } from "./git/config.js";
import { isLocalAddress, prepareFolder } from "./git/create.js";
import { withoutCredentials } from "./git/git.js";
import { type Keep, keepsFolder, readKeeps, saveKeep } from "./git/keep.js";
import { checkSettings, projectIds, SETTINGS, withSettings } from "./settings.js";
import { type KeepSummary, summaryOfKeep } from "./status.js";

export interface KeepMade extends KeepSummary, Warned {
  /** The remote held this keep already. */
  readonly joined: boolean;
}

const FIELDS = {
  folder: phrase("Any folder, all of which is saved. One in the home unless given", LIMITS.pathBytes),
  remote: asFlag(
    required(nonBlankText("The address of a git repository, empty or holding this keep", LIMITS.pathBytes)),
    { placeholder: "URL" },
  ),
  agent: asFlag(phrase("Make it this agent's keep, with its own records"), { placeholder: "AGENT" }),
  shared: flag("Make it a keep for a team, with this project's workspace and public records"),
  ...SETTINGS,
};

export const initKeep = operation({
  summary: "Make a keep, or join the one that a remote holds. `sync` then saves and restores",
  fields: FIELDS,
  readOnly: false,
  async run(context, input): Promise<KeepMade> {
    if (input.shared && input.agent !== undefined)
      throw invalidField("shared", 'contradicts "agent"', "Give only one of them.");
    const agent = input.agent === undefined ? undefined : await agentIdOf(context, input.agent);
    const purpose: Purpose =
      agent === undefined ? { audience: input.shared ? "shared" : "home" } : { audience: "agent", agent };
    return withKeeps(context, () =>
      make(context, input, purpose).catch((error: unknown) => {
        const found = hasCode(error, "wrong_state")
          ? (error.details.found as Purpose | undefined)
          : undefined;
        // With no flag, it joins whatever keep is there.
        if (!found || purpose.audience !== "home") throw error;
        return make(context, input, found);
      }),
    );
  },
});

async function make(context: Context, input: Parsed<typeof FIELDS>, purpose: Purpose): Promise<KeepMade> {
  const home = homeOf(context);
  const { audience, agent } = purpose;
  requireKeeper(context, purpose);
  const address = readAddress(context, input.remote);
  const keeps = readKeeps(home);
  const same =
    audience === "shared"
      ? undefined
      : keeps.find((keep) => keep.audience === audience && keep.agent === agent);
  const usual = {
    home: "home",
    agent: `agent-${agent}`,
    shared: `shared-${digest(withoutCredentials(address)).slice(0, 8)}`,
  }[audience];
  const folder =
    input.folder === undefined
      ? (same?.folder ?? join(keepsFolder(home), usual))
      : readFolder(context, input.folder);
  const known = keeps.find((keep) => resolvedPath(keep.folder) === resolvedPath(folder));
  if (same && same !== known) {
    throw new RookeryError(
      "already_exists",
      `There is ${describePurpose(same)} in ${same.folder} already.`,
      `Run \`rookery keep remove ${same.name}\` first.`,
    );
  }
  const here =
    audience === "shared" && !input.addProjects?.length && (!known || context.scope.checkout()?.hasGit)
      ? ["."]
      : undefined;
  const settings = { ...input, addProjects: here ?? input.addProjects };
  // Before any folder is made.
  checkSettings(context, { audience, folder }, settings);
  for (const field of ["addProjects", "removeProjects"] as const)
    await projectIds(context, settings[field] ?? [], field);

  const created = [folder, join(folder, ".git")].find((path) => !existsSync(path));
  const { joined, moved, warnings, ...tracking } = await prepareFolder(folder, address, purpose, known).catch(
    (error: unknown) => {
      if (created) rmSync(created, { recursive: true, force: true });
      throw error;
    },
  );
  // Consent was for the old address.
  const projects = known?.projects?.map(({ id, confirmed }) => ({ id, confirmed: confirmed && !moved }));
  const made: Keep = defined({
    ...known,
    name: known?.name ?? nameFor(purpose, address, keeps),
    folder,
    audience,
    agent,
    remoteBranch: undefined,
    ...tracking,
    projects,
  });
  ensureConfig(made);
  if (agent !== undefined) await ensureAgent(context, readActorId(agent, "agent"));
  const keep = await withSettings(context, made, settings);
  saveKeep(home, keep);
  return { ...(await summaryOfKeep(context, keep)), joined, ...warned(warnings) };
}

/** On a new machine the agent is not known yet, so only a near miss of a known one is refused. */
function agentIdOf(context: Context, typed: string): Promise<string> {
  const id = readActorId(typed, "agent");
  return context.read(async (snapshot) => {
    const [known, all] = [await knownAgent(context, snapshot, id), await allAgents(context, snapshot)];
    if (
      !known &&
      nearNames(
        id,
        all.map(({ agentId }) => agentId),
      ).length > 0
    )
      throw unknownAgent(id, all);
    return known?.agentId ?? id;
  });
}

function ensureAgent(context: Context, agentId: string): Promise<void> {
  return context.writeAside(async (writer) => {
    if (await knownAgent(context, writer.transaction, agentId)) return;
    await writer.commit(
      agentType,
      agentRecordId(agentId),
      decideCreateAgent([], { agentId }, context.principal),
    );
  });
}

function readAddress({ scope }: Context, typed: string): string {
  const address = typed.trim();
  if (address.startsWith("-") || /\p{Cc}/u.test(address))
    throw invalidField("remote", "is not an address", "Give one as you would to `git clone`.");
  return isLocalAddress(address) ? scope.absolute(address) : address;
}

function readFolder(context: Context, typed: string): string {
  const folder = resolvedPath(context.scope.absolute(typed));
  if (existsSync(folder) && !statSync(folder).isDirectory())
    throw invalidField("folder", "is a file", "Name a folder.");
  if (![homeOf(context), keepsFolder(homeOf(context))].map(resolvedPath).includes(folder)) return folder;
  throw invalidField(
    "folder",
    "is the home itself, whose live database must never enter git",
    "Leave it out, or name another.",
  );
}

function nameFor({ audience, agent }: Purpose, address: string, keeps: readonly Keep[]): string {
  const repository = /([\w.-]+?)(?:\.git)?[/\\]*$/.exec(address)?.[1]?.toLowerCase();
  const wanted = { home: "home", agent, shared: repository }[audience] ?? audience;
  const taken = new Set([...keeps.map(({ name }) => name), ...(audience === "home" ? [] : ["home"])]);
  let name = wanted;
  for (let number = 2; taken.has(name); number += 1) name = `${wanted}-${number}`;
  return name;
}
