import { choices, flag, idempotencyKey } from "../../../engine/fields.js";
import { type Context, type Operation, once, operation } from "../../../engine/operation.js";
import { personOf } from "../../agents/index.js";
import { enterProject, requireCheckout, seeProject } from "../enter.js";
import { projectsHere } from "../scope.js";
import { isInUse, settingsOf } from "./here.js";
import {
  decideSwitch,
  HOOK_SWITCHES,
  type HookSwitch,
  type Switch,
  settingsRecordId,
  settingsType,
  switchOf,
} from "./rules.js";

export interface HookStatus {
  /** What holds in the working directory, and whether this project's own choice says so. */
  readonly moments: Record<HookSwitch, { readonly on: boolean; readonly setForProject: boolean }>;
  /** The folder of pages, where project memory is on. */
  readonly pages?: string;
}

const FIELDS = {
  moments: choices("All of them unless given", HOOK_SWITCHES),
  project: flag("Only in this project, where that then comes before the general setting"),
  idempotencyKey: idempotencyKey(),
};

export const hooksOn = switcher(true, "Let hooks act again at a moment");
export const hooksOff = switcher(false, "Keep hooks from acting at a moment");

export const hooksStatus = operation({
  summary: "Show at which moments hooks act here",
  fields: {},
  readOnly: true,
  served: true,
  statesOnly: true,
  run: statusOf,
});

export async function setSwitches(
  context: Context,
  names: readonly Switch[],
  on: boolean,
  inProject: boolean,
): Promise<void> {
  const person = personOf(context.principal);
  const seenProject = inProject && requireCheckout(context) ? await seeProject(context) : undefined;
  await context.writeAside(async (writer) => {
    const project = seenProject && (await enterProject(context, writer, seenProject));
    const settings = await settingsOf(context, writer.transaction);
    const changes = names.flatMap((name) => decideSwitch(settings, person, { name, project, on }));
    await writer.commit(settingsType, settings ?? settingsRecordId(person), changes);
  });
}

function switcher(on: boolean, summary: string): Operation<typeof FIELDS, HookStatus> {
  return operation({
    summary,
    fields: FIELDS,
    readOnly: false,
    served: true,
    run: (context, { moments, project = false }) =>
      once(context, async () => {
        await setSwitches(context, moments?.length ? [...new Set(moments)] : HOOK_SWITCHES, on, project);
        return statusOf(context);
      }),
  });
}

function statusOf(context: Context): Promise<HookStatus> {
  return context.read(async (snapshot) => {
    const settings = await settingsOf(context, snapshot);
    const projects = settings ? (await projectsHere(context, snapshot)).map(({ id }) => id) : [];
    const entries = HOOK_SWITCHES.map((name) => {
      const choice = switchOf(settings, name, projects);
      return [name, { on: choice?.on ?? true, setForProject: choice?.project !== undefined }] as const;
    });
    const moments = Object.fromEntries(entries) as HookStatus["moments"];
    const folder = context.scope.checkout()?.pages();
    const on = folder && isInUse(folder, switchOf(settings, "project-memory", projects));
    return on ? { moments, pages: folder.path } : { moments };
  });
}
