import type { ResultOf } from "../../app.js";
import { oneLine, plural, printable } from "../../core/text.js";
import { shortTime } from "../../core/time.js";
import type { Paint } from "../../engine/paint.js";
import { lines } from "../../engine/text.js";
import type { KeepMade } from "./init.js";
import type { KeepStatus, KeepSummary } from "./status.js";
import { describeConflict, describeSkipped, showSynced, some } from "./sync-text.js";

const NO_KEEPS = "No keeps yet. Make one with `rookery keep init --remote URL`.";

export function showKeep(keep: KeepSummary, paint: Paint): string {
  const {
    name,
    audience,
    agent,
    projects = [],
    folder,
    remote,
    knownAs,
    leftOut,
    memfs,
    pushMemfs,
    atEnd,
    last,
  } = keep;
  const holds = {
    home: leftOut ? "the home" : "the whole home",
    agent: `the agent ${agent}`,
    shared: `shared: ${projects.join(", ") || "no project"}`,
  }[audience];
  const facts = [
    `${folder}, to ${remote}`,
    leftOut && `Leaves out ${leftOut.join(", ") || "a project that this machine has not used"}`,
    knownAs && `Teammates know you as ${knownAs}`,
    memfs && `Mirrors ${memfs}${pushMemfs ? ", and pushes it" : ""}`,
    atEnd && "Syncs when a conversation ends",
    last &&
      (last.failure ? `Failed at ${shortTime(last.at)}: ${last.failure}` : `Synced at ${shortTime(last.at)}`),
  ];
  return lines(
    `${paint("id", oneLine(name))}  ${oneLine(holds)}`,
    ...facts.map((fact) => !!fact && `    ${oneLine(fact)}`),
  );
}

export function showKeepSet(keep: KeepSummary, paint: Paint): string {
  return lines(
    showKeep(keep, paint),
    keep.leftOut &&
      `Your other machines leave it out once you have synced. What was pushed before stays on the remote until you run \`rookery keep rewrite ${keep.name} --yes\`.`,
  );
}

export function showKeepRewritten({ synced, unreachable }: ResultOf<"keep.rewrite">, paint: Paint): string {
  return lines(
    showSynced({ keeps: [synced], others: [] }, paint),
    `Rewrote the history of ${oneLine(synced.keep)}. The old one may still be in:`,
    ...unreachable.map((place) => `- ${oneLine(place)}`),
  );
}

export function showKeeps({ items }: { items: KeepSummary[] }, paint: Paint): string {
  return lines(...items.map((keep) => showKeep(keep, paint))) || NO_KEEPS;
}

export function showKeepMade(keep: KeepMade, paint: Paint): string {
  const command = `\`rookery sync${keep.agent === undefined ? "" : ` --as ${keep.agent}`}\``;
  return lines(
    showKeep(keep, paint),
    ...(keep.warnings ?? []).map((warning) => paint("warn", printable(warning))),
    keep.joined
      ? `Joined the keep that is there. ${command} brings its records here.`
      : `Nothing is pushed yet. ${command} saves it.`,
    keep.audience !== "shared" &&
      !keep.leftOut &&
      `It takes every project. To leave one out, first run \`rookery keep set ${keep.name} --remove-project NAME\`.`,
    keep.agent !== undefined && `\`rookery setup\` adds its one-word command to your harnesses.`,
  );
}

export function showKeepStatus(result: ResultOf<"keep.status">, paint: Paint): string {
  if (!("items" in result))
    return `${oneLine(result.path)} is ${result.saved ? "saved" : "not saved"}. ${result.saved ? "" : oneLine(result.reason)}`.trim();
  return (
    lines(
      ...result.items.map((keep) =>
        lines(showKeep(keep, paint), ...stateOf(keep).map((line) => `    ${oneLine(line)}`)),
      ),
    ) || NO_KEEPS
  );
}

function stateOf({
  saved,
  unsavedFiles,
  unsavedEvents,
  held,
  unpushedCommits,
  capped,
  skipped,
  nested,
  ignored,
  conflicts,
  problems,
}: KeepStatus): string[] {
  const waiting = [
    unsavedFiles.length > 0 && some(unsavedFiles),
    unsavedEvents && "records",
    unpushedCommits > 0 && `${plural(unpushedCommits, "commit")} to push`,
  ].filter(Boolean);
  return [
    ...(saved ? [`Everything ${ignored.length + nested.length + held > 0 ? "else " : ""}is saved.`] : []),
    ...(waiting.length > 0 ? [`Not saved yet: ${waiting.join("; ")}.`] : []),
    ...(held > 0 ? [`Held for a human to pass on: ${held}. \`rookery sync\` lists them.`] : []),
    ...capped.map(
      ({ file, characters, limit }) =>
        `${file}: ${characters} of ${limit} characters${characters > limit ? ", over the limit" : ""}`,
    ),
    ...describeSkipped(skipped),
    ...(nested.length > 0 ? [`Nested repositories, whose files are not saved: ${some(nested)}.`] : []),
    ...conflicts.map(describeConflict),
    ...problems,
  ];
}
