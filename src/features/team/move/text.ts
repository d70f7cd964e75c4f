import { actorName } from "../../../core/actors.js";
import { oneLine, plural } from "../../../core/text.js";
import { shortTime } from "../../../core/time.js";
import type { Paint } from "../../../engine/paint.js";
import { lines } from "../../../engine/text.js";
import type { Preview } from "./preview.js";
import type { Moved } from "./standing.js";
import type { Taken } from "./take-home.js";

interface Server {
  readonly url: string;
  readonly workspace: string;
}

const MOST_SHOWN = 50;
const NOUNS: Readonly<Record<string, readonly [one: string, many: string]>> = {
  memory: ["memory", "memories"],
  kudos: ["kudos", "kudos"],
  settings: ["set of switches", "sets of switches"],
  usage: ["count of recalls", "counts of recalls"],
};

export function showPreview(preview: Preview & Server, paint: Paint): string {
  const { projects, global, staying, counts, closed, actors, secrets, refused } = preview;
  const records = Object.entries(counts).map(([type, count]) =>
    plural(count, NOUNS[type]?.[0] ?? type, NOUNS[type]?.[1]),
  );
  const left = [
    ...staying.projects,
    ...(global ? [] : ["what is global, with your profile (--global brings it)"]),
    ...(staying.leftOut > 0 ? [`${plural(staying.leftOut, "record")} that you left out`] : []),
  ];
  const row = (label: string, items: readonly string[]): string =>
    `${paint("dim", `${label}:`)} ${oneLine(items.join(", ")) || "none"}`;
  return lines(
    oneLine(`A move into the workspace ${preview.workspace} at ${preview.url}`),
    row("Moves", [...projects, ...(global ? ["what is global"] : [])]),
    row("Stays behind", left),
    row("Records", records),
    row("History", [plural(preview.events, "event"), `${Math.ceil(preview.bytes / 1024)} KiB`]),
    row(
      "Stays yours and your agents' alone",
      Object.entries(closed).map(([visibility, count]) => `${count} ${visibility}`),
    ),
    row(
      "Actors",
      actors.map(({ kind, from, to }) => `${actorName({ kind, id: from })} becomes ${to}`),
    ),
    secrets.length === 0 && row("Secrets", []),
    ...listed(
      paint("bad", "Secrets:"),
      secrets.map(
        ({ place, version, code, record }) =>
          `In ${place}, version ${version} (finding ${code}): --without ${record}, or if it is none, --allow ${code}`,
      ),
    ),
    ...listed(
      paint("bad", "The server would refuse:"),
      refused.map(({ place, reason, record }) => `${place}, since ${reason}: --without ${record}`),
    ),
    row("Snapshot", [preview.snapshot]),
  );
}

export function showPin({ snapshot }: Preview): string {
  return `To move exactly this, run the same command with --snapshot ${snapshot} --yes.`;
}

export function showMoved({ moved, url, workspace }: Server & { moved: Moved }): string {
  return lines(
    `Moved ${plural(moved.records, "record")} with ${plural(moved.events, "event")}, at ${shortTime(moved.at)}. This home is as it was.`,
    oneLine(`To work there, run \`rookery backend use remote --url ${url} --workspace ${workspace}\`.`),
  );
}

export function showTaken({ added, present, home, local }: Taken & { home: string; local: boolean }): string {
  return lines(
    oneLine(`Added ${plural(added, "event")} to ${home}, which had ${present} already.`),
    local
      ? "Use it with --home or ROOKERY_HOME."
      : "That home still uses a server. `rookery backend use local` switches it.",
  );
}

function listed(heading: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const more =
    items.length > MOST_SHOWN ? [`- and ${items.length - MOST_SHOWN} more, which --json lists`] : [];
  return [heading, ...items.slice(0, MOST_SHOWN).map((item) => `- ${oneLine(item)}`), ...more];
}
