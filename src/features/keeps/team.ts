import { LOCAL_HUMAN, localPrincipal } from "../../core/actors.js";
import { RookeryError } from "../../core/errors.js";
import { findStates, stateOf } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import { homeOf } from "../../engine/workplace.js";
import type { Snapshot } from "../../store/port.js";
import { type Person, personRecordId, personType } from "../agents/index.js";
import { type Project, type Settings, settingsRecordId } from "../projects/index.js";
import { Git } from "./git/git.js";
import { type Keep, readKeeps } from "./git/keep.js";
import { newName } from "./git/people.js";
import { projectsOf } from "./git/sharing.js";

/** What the rules of a shared keep need to know of this home. */
export interface Team {
  readonly names: readonly string[];
  readonly all: readonly Project[];
  readonly added: readonly string[];
  /** Every id of the added projects, and of those of them that may leave without asking. */
  readonly projects: ReadonlySet<string>;
  readonly confirmed: ReadonlySet<string>;
  /** The records and pages in which agents' words stay here for good. */
  readonly keptBack: ReadonlySet<string>;
}

/** With a record's id after it, the name of the switch that keeps that record back. As a setting it reaches the person's other machines. */
export const SHARE_SWITCH = "share ";

const PERSON = personRecordId(LOCAL_HUMAN.id);

export async function teamOf(snapshot: Snapshot, { projects = [] }: Keep): Promise<Team> {
  const all = await everyProject(snapshot);
  const added = projects.map(({ id }) => id);
  const confirmed = projects.filter((project) => project.confirmed).map(({ id }) => id);
  const names = (await stateOf<Person>(snapshot, PERSON))?.names ?? [];
  const { choices = [] } = (await stateOf<Settings>(snapshot, settingsRecordId(LOCAL_HUMAN.id))) ?? {};
  const off = choices.filter(({ name, on }) => !on && name.startsWith(SHARE_SWITCH));
  const keptBack = new Set(off.map(({ name }) => name.slice(SHARE_SWITCH.length)));
  return {
    names,
    all,
    added,
    projects: projectsOf(all, added),
    confirmed: projectsOf(all, confirmed),
    keptBack,
  };
}

export function everyProject(snapshot: Snapshot): Promise<Project[]> {
  return findStates<Project>(snapshot, { reader: localPrincipal(LOCAL_HUMAN), types: ["project"] });
}

/** As late as possible, so that a new machine has got the name from the home's keep by then. */
export async function ensureName(context: Context, keep: Keep): Promise<void> {
  if (await context.read((snapshot) => snapshot.record(PERSON))) return;
  const own = homeKeep(context);
  // Under a second name, it would take its own person's records for a teammate's, and for good.
  if (own && (!own.last || own.last.failure !== undefined))
    throw new RookeryError(
      "wrong_state",
      "A shared keep's first sync has to follow one of the home's keep, which may hold your name in the team.",
      `Run \`rookery sync\` when ${own.name} can be synced.`,
    );
  const known = await new Git(keep.folder).ask(["config", "user.name"]);
  await context.writeAside(async (writer) => {
    const payload = { person: LOCAL_HUMAN.id, name: newName(known, writer.newId()) };
    await writer.commit(personType, PERSON, [{ type: "person.named", payload }]);
  });
}

export function homeKeep(context: Context): Keep | undefined {
  return readKeeps(homeOf(context)).find(({ audience }) => audience === "home");
}
