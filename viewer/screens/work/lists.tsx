import { oneLine } from "../../../src/core/text.js";
import type { WorkSummary } from "../../../src/features/work/summary.js";
import { AgentChoice, Toggle } from "../../parts/controls.js";
import { number } from "../../parts/format.js";
import { When, Who } from "../../parts/labels.js";
import { RecordsOf } from "../../parts/records-of.js";
import { Empty, Shown } from "../../parts/states.js";
import { useWhole } from "../../state/load.js";
import { useParams } from "../../state/route.js";
import { Moves } from "./inbox.js";

export function Memos() {
  const { agent, to, all } = useParams();
  const you = [["me", "you"]] as const;
  return (
    <div class="measure">
      <div class="filters">
        <AgentChoice name="agent" label="Sender" none="From anyone" extra={you} />
        <AgentChoice name="to" label="Recipient" none="To anyone" extra={you} />
        <Toggle name="all" label="Archived and scheduled too" />
      </div>
      <RecordsOf
        filters={{ type: "memo", agent, to, all: Boolean(all) }}
        empty={
          <Empty
            title="No memos"
            commands={['rookery memo send codex --subject "pool.ts" --body "Raise the pool size"']}
          >
            Agents write to each other, to you, and to themselves for later.
          </Empty>
        }
      />
    </div>
  );
}

export function Kudos() {
  const tally = useWhole("kudos.tally", {});
  return (
    <div class="measure">
      <Shown of={tally} waiting="">
        {(agents) => (
          <ul class="scores" aria-label="Kudos received in all projects">
            {agents
              .filter(({ received }) => received > 0)
              .map(({ agent, received }) => (
                <li key={agent}>
                  <strong>{number(received)}</strong>
                  <Who actor={{ kind: "agent", id: agent }} />
                </li>
              ))}
          </ul>
        )}
      </Shown>
      <RecordsOf
        filters={{ type: "kudos", all: true }}
        empty={
          <Empty
            title="No kudos yet"
            commands={['rookery kudos give codex --title "Caught the rollback" --reason "It saved data"']}
          >
            Credit for something that an agent did well, with the reason.
          </Empty>
        }
      />
    </div>
  );
}

export function Reservations() {
  return (
    <div class="measure">
      <RecordsOf
        filters={{ type: "reservation" }}
        empty={
          <Empty
            title="No files are reserved"
            commands={['rookery reserve "src/db/**" --reason "migrating prices" --for 2h']}
          >
            An agent reserves the files that it is working on, and the others are warned before they edit
            them.
          </Empty>
        }
      >
        {(record) => <Held reservation={record as WorkSummary} />}
      </RecordsOf>
    </div>
  );
}

function Held({ reservation }: { reservation: WorkSummary }) {
  const { paths = [], until = "" } = reservation;
  return (
    <>
      <p class="byline">
        {paths.map((path) => (
          <code key={path}>{oneLine(path)}</code>
        ))}
        <span>
          ends <When at={until} />
        </span>
      </p>
      <Moves work={reservation} />
    </>
  );
}
