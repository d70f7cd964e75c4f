import { verbOf } from "../../src/engine/text.js";
import type { ChangeSummary } from "../../src/features/records/feeds.js";
import { WORK_TYPES } from "../../src/features/work/work.js";
import { AgentChoice, Choice } from "../parts/controls.js";
import { clockOf, exactly, longDayOf } from "../parts/format.js";
import { Header, Section, Who } from "../parts/labels.js";
import { gistOf, RecordLink } from "../parts/rows.js";
import { Empty, PagedList } from "../parts/states.js";
import { unchecked, useScope } from "../state/api.js";
import { usePages } from "../state/load.js";
import { useParams } from "../state/route.js";

export function Timeline() {
  const { type, agent } = useParams();
  const { allProjects } = useScope();
  const events = usePages("timeline", unchecked("timeline", { type, agent, allProjects, limit: 50 }));
  const empty = (
    <Empty title="Nothing has happened here" commands={["rookery setup"]}>
      Leave this open while your agents work. Each thing that they remember, claim or send appears as it
      happens.
    </Empty>
  );
  return (
    <div class="column">
      <Header title="Timeline" about="Every change as it arrives, with its record as that reads now." />
      <div class="filters">
        <Choice name="type" label="Type" none="Any type" options={["memory", ...WORK_TYPES]} />
        <AgentChoice
          name="agent"
          label="Author of the record"
          none="Anyone's records"
          extra={[["me", "yours"]]}
        />
      </div>
      <PagedList of={events} empty={empty}>
        {(items) =>
          byDay(items).map((day) => (
            <Section key={day.at(-1)!.eventId} title={longDayOf(day[0]!.time)}>
              <ol class="events">
                {day.map((change) => (
                  <Event key={change.eventId} change={change} />
                ))}
              </ol>
            </Section>
          ))
        }
      </PagedList>
    </div>
  );
}

/** In runs: what a sync or an import brings arrives late, and keeps its own date. */
function byDay(changes: readonly ChangeSummary[]): ChangeSummary[][] {
  const days: ChangeSummary[][] = [];
  for (const change of changes) {
    const last = days.at(-1);
    if (last && longDayOf(last[0]!.time) === longDayOf(change.time)) last.push(change);
    else days.push([change]);
  }
  return days;
}

function Event({ change }: { change: ChangeSummary }) {
  const { id, time, actor, event } = change;
  const noun = "kind" in change ? change.kind : change.type;
  const article = noun === "kudos" ? "" : /^[aeiou]/.test(noun) ? "an " : "a ";
  return (
    <li class="row">
      <time dateTime={time} title={exactly(time)}>
        {clockOf(time)}
      </time>
      <p class="byline">
        <span class="parties">
          <Who actor={actor} />{" "}
          {`${event === "memory.created" ? "remembered" : verbOf(event)} ${article}${noun}`}
        </span>
      </p>
      <RecordLink id={id} row>
        {gistOf(change)}
      </RecordLink>
    </li>
  );
}
