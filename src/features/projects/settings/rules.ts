import * as z from "zod/mini";
import { sameJson } from "../../../core/objects.js";
import { type ChangeOf, headOf, type RecordState, type RecordType } from "../../../core/records.js";
import { circleOf } from "../../../core/visibility.js";

/** What a person can switch off. `handoff` covers both compaction and the end. */
export const HOOK_SWITCHES = ["start", "prompt", "edit", "stop", "handoff"] as const;
export type HookSwitch = (typeof HOOK_SWITCHES)[number];
export type Switch = HookSwitch | "project-memory" | "track-pages";

interface Choice {
  readonly name: string;
  /** Absent: everywhere. */
  readonly project?: string;
  readonly on: boolean;
}

/** What `scan` goes by. */
export type Thresholds = Readonly<Record<"staleDays" | "unusedDays" | "wellLinked", number>>;
const THRESHOLDS: Thresholds = { staleDays: 21, unusedDays: 60, wellLinked: 3 };

/** One person's switches. Their agents share them. */
export interface Settings extends RecordState {
  readonly type: "settings";
  readonly person: string;
  readonly choices: readonly Choice[];
  readonly thresholds?: Partial<Thresholds>;
}

const PAYLOADS = {
  "settings.switched": z.strictObject({
    person: z.string(),
    name: z.string(),
    project: z.optional(z.string()),
    on: z.boolean(),
  }),
  "settings.tuned": z.strictObject({
    person: z.string(),
    thresholds: z.partial(z.strictObject({ staleDays: z.int(), unusedDays: z.int(), wellLinked: z.int() })),
  }),
};

type SettingsChange = ChangeOf<typeof PAYLOADS>;

export const settingsType: RecordType<Settings, SettingsChange> = {
  name: "settings",
  payloads: PAYLOADS,
  apply(settings, event) {
    const known = {
      type: "settings" as const,
      choices: [],
      ...settings,
      ...headOf(event),
      person: event.payload.person,
    };
    if (event.type === "settings.tuned")
      return { ...known, thresholds: { ...known.thresholds, ...event.payload.thresholds } };
    const { person: _, ...choice } = event.payload;
    return { ...known, choices: [...known.choices.filter((one) => !sameSwitch(one, choice)), choice] };
  },
  listing: (settings) => ({
    facet: { type: "settings", audience: [circleOf(settings.person)] },
    status: "active",
    at: Date.parse(settings.updatedAt),
  }),
};

export function settingsRecordId(person: string): string {
  return `settings:${person}`;
}

/** The latest choice for one of these projects, or else the one for everywhere. */
export function switchOf(
  settings: Settings | undefined,
  name: Switch,
  projects: readonly string[],
): Choice | undefined {
  const made = settings?.choices.filter((choice) => choice.name === name) ?? [];
  return (
    made.findLast(({ project }) => project !== undefined && projects.includes(project)) ??
    made.find(({ project }) => project === undefined)
  );
}

export function projectsWithout(settings: Settings | undefined, name: Switch): string[] {
  return settings?.choices.flatMap((one) => (one.name === name && !one.on ? (one.project ?? []) : [])) ?? [];
}

export function decideSwitch(
  settings: Settings | undefined,
  person: string,
  choice: Choice,
): SettingsChange[] {
  const held = settings?.choices.find((one) => sameSwitch(one, choice));
  return held?.on === choice.on ? [] : [{ type: "settings.switched", payload: { person, ...choice } }];
}

export function thresholdsOf(settings: Settings | undefined): Thresholds {
  return { ...THRESHOLDS, ...settings?.thresholds };
}

export function decideThresholds(
  settings: Settings | undefined,
  person: string,
  wanted: Partial<Thresholds>,
): SettingsChange[] {
  const held = thresholdsOf(settings);
  return sameJson({ ...held, ...wanted }, held)
    ? []
    : [{ type: "settings.tuned", payload: { person, thresholds: wanted } }];
}

function sameSwitch(a: Choice, b: Choice): boolean {
  return a.name === b.name && a.project === b.project;
}
