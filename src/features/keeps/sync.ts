import { asRookeryError, RookeryError } from "../../core/errors.js";
import { asFlag, flag, list, type Parsed, phrase } from "../../engine/fields.js";
import { type Context, operation, requireHuman } from "../../engine/operation.js";
import { homeOf } from "../../engine/workplace.js";
import { findKeep, keepAround, keepsFor, withKeeps } from "./choose.js";
import { keepBack, passOn } from "./consent.js";
import { type Keep, readKeeps, saveKeep } from "./git/keep.js";
import { syncPages } from "./pages.js";
import { REMOTE_SYNC } from "./remote.js";
import { emptyReport, type KeepSynced } from "./report.js";
import { KeepSync, type SyncOptions } from "./sync-keep.js";

export interface Synced {
  readonly keeps: KeepSynced[];
  /** Other agents' keeps, which `all` would have synced too. */
  readonly others: string[];
}

const FIELDS = {
  keep: phrase("Only this keep, by its name or folder"),
  all: flag("Every agent's keep too. Humans only"),
  yes: flag(
    "Confirm a shared project's first sync, and pass on all that is held. It counts only from a human",
  ),
  passOn: list(
    "Pass on only these held records or pages. ID@VERSION holds only for that version. Humans only",
    "commas",
  ),
  keepBack: list("Keep these held records or pages from the team for good. Humans only", "commas"),
  allow: asFlag(
    list("The codes of findings that are no secrets. They are remembered. Humans only", "commas"),
    { placeholder: "ID" },
  ),
  squash: flag(
    "In a shared keep, first fold the unpushed commits into one, so that what was taken out of them stays here",
  ),
};

export const sync = operation({
  summary: "Save everything to git, and take in what other machines and teammates saved",
  fields: FIELDS,
  readOnly: false,
  remote: REMOTE_SYNC,
  run: (context, input): Promise<Synced> =>
    withKeeps(context, async () => {
      const chosen = choose(context, input);
      const teams = chosen.filter(({ audience }) => audience === "shared");
      // An agent's yes is passed over, so that all else still syncs.
      const yes = input.yes === true && teams.length > 0 && context.principal.actor.kind === "human";
      if (yes || input.passOn?.length || input.allow?.length)
        requireHuman(context, "agree to what a team gets");
      if (input.keepBack?.length) requireHuman(context, "keep something back", { confirm: false });
      const reports = chosen.map(emptyReport);
      if (chosen.some(({ audience }) => audience !== "agent"))
        reports[0]!.conflicts.push(...(await syncPages(context, "before", reports[0]!.warnings)));
      reports[0]!.warnings.push(...(await keepBack(context, teams, input.keepBack ?? [])));
      const agreed = await passOn(context, teams, input.passOn ?? []);
      const options: SyncOptions = {
        squash: input.squash,
        agrees: ({ id, version }) => yes || (agreed.has(id) && (agreed.get(id) ?? version) === version),
      };
      for (const keep of teams) {
        keep.allowed = [...new Set([...(keep.allowed ?? []), ...(input.allow ?? [])])];
        if (yes) keep.projects = keep.projects?.map(({ id }) => ({ id, confirmed: true }));
      }
      const failures = new Map<Keep, RookeryError>();
      const logEnd = async (): Promise<number> =>
        (await context.read((snapshot) => snapshot.head())).sequence;
      const ends: number[] = [];
      // What a later keep brought in belongs in an earlier one too.
      for (const round of [1, 2]) {
        for (const [index, keep] of chosen.entries()) {
          if (
            failures.has(keep) ||
            (round === 2 && (chosen.length === 1 || ends[index] === (await logEnd())))
          )
            continue;
          await syncKeep(context, keep, reports[index]!, options).catch((error: unknown) =>
            failures.set(keep, asRookeryError(error)),
          );
          ends[index] = await logEnd();
        }
      }
      const keeps = reports.map((report, index) => reportFor(context, chosen[index]!, report));
      if (failures.size > 0) throw together(failures, keeps);
      const others =
        input.keep === undefined
          ? keepsFor(context).filter(({ name }) => !chosen.some((one) => one.name === name))
          : [];
      return { keeps, others: others.map(({ name }) => name) };
    }),
});

function choose(context: Context, { keep, all }: Parsed<typeof FIELDS>): Keep[] {
  if (keep !== undefined) return [findKeep(context, keep)];
  const around = keepAround(context, ".");
  const { admin } = context.principal;
  const chosen = keepsFor(context).filter(
    ({ audience, name }) => audience !== "agent" || !admin || all || name === around?.name,
  );
  if (chosen.length > 0) return chosen;
  const others = admin ? readKeeps(homeOf(context)).map(({ name }) => name) : [];
  throw new RookeryError(
    "not_found",
    others.length > 0
      ? `You have no keep of your own; only ${others.join(", ")} can be synced.`
      : "There is no keep to sync.",
    others.length > 0 ? "Name one, or pass --all." : "Make one with `rookery keep init --remote URL`.",
  );
}

/** Notes how it went, for `keep list` and `doctor`. */
export async function syncKeep(
  context: Context,
  keep: Keep,
  report: KeepSynced,
  options: SyncOptions,
): Promise<void> {
  const failure = await new KeepSync(context, keep, report, options)
    .run()
    .then(() => undefined, asRookeryError);
  saveKeep(homeOf(context), {
    ...keep,
    last: { at: new Date().toISOString(), failure: failure && inShort(failure) },
  });
  if (failure) throw failure;
}

/** Of most, the first line only. The preview of a first sync quotes stored text, which is not to lie in one more file. */
function inShort({ code, problem }: RookeryError): string {
  const lines = problem.split("\n").slice(0, code === "unreachable" ? 2 : 1);
  return lines.join(" ").replace(/:$/, ".");
}

function reportFor(
  { principal }: Context,
  keep: Keep,
  { sent = 0, received = 0, ...report }: KeepSynced,
): KeepSynced {
  const counts = principal.admin || keep.audience !== "home" ? { sent, received } : {};
  return { ...report, ...counts, warnings: [...new Set(report.warnings)] };
}

/** One error for all, with the first one's code. What did work is in its details and its text. */
function together(failures: ReadonlyMap<Keep, RookeryError>, keeps: readonly KeepSynced[]): RookeryError {
  const [first] = failures.values();
  const failed = [...failures].map(([{ name }, { problem, nextStep }], index) => {
    return `${keeps.length > 1 ? `Keep ${name}: ` : ""}${problem}${index < failures.size - 1 ? `\n${nextStep}` : ""}`;
  });
  const fine = keeps
    .filter(({ keep }) => ![...failures.keys()].some(({ name }) => name === keep))
    .map(({ keep }) => keep);
  const notes = keeps.flatMap(({ conflicts }) =>
    conflicts.map(({ file, copy }) => `Both sides changed ${file}. The other version is ${copy}.`),
  );
  return new RookeryError(
    first!.code,
    [...(fine.length > 0 ? [`Synced: ${fine.join(", ")}.`] : []), ...notes, ...failed].join("\n"),
    [...failures.values()].at(-1)!.nextStep,
    { details: { ...first!.details, keeps }, cause: first },
  );
}
