import { useState } from "preact/hooks";
import { printable } from "../../src/core/text.js";
import { verbOf } from "../../src/engine/text.js";
import type { HistoryEntry, History as ShownFields } from "../../src/features/records/history.js";
import { Button, WriteButton } from "../parts/controls.js";
import { Difference, Differences } from "../parts/difference.js";
import { Badge, Section, When, Who } from "../parts/labels.js";
import { gistOf, RecordLink, Status } from "../parts/rows.js";
import { PagedList, Shown } from "../parts/states.js";
import { act } from "../state/act.js";
import { call } from "../state/api.js";
import { useLoad, usePages } from "../state/load.js";
import { restore } from "./memory-actions.js";
import { type Whole, wordingOf } from "./wording.js";

/** Each difference costs two requests, so the older ones wait to be asked for. */
const UNFOLDED = 3;

const isEdit = ({ event, fields }: HistoryEntry): boolean => fields !== undefined || event.endsWith(".moved");

export function History({ record }: { record: Whole }) {
  const history = usePages("history", { id: record.id });
  const edits =
    record.status === "purged"
      ? []
      : (history.data?.filter((entry) => !entry.proposed && (entry.accepted === true || isEdit(entry))) ??
        []);
  return (
    <>
      {history.first && history.first.lineage.length > 1 && <Lineage {...history.first} />}
      <Section title="History">
        <PagedList of={history} empty={null}>
          {(entries) => (
            <ol class="trail">
              {entries.map((entry) => (
                <li key={entry.version}>
                  <p class="byline">
                    <span class="parties">
                      <Who actor={entry.actor} /> {deedOf(entry)}
                      {entry.to && (
                        <>
                          {" "}
                          to <Who actor={entry.to} />
                        </>
                      )}
                    </span>
                    <When at={entry.time} />
                    <span>v{entry.version}</span>
                    {entry.proposed && <Badge>only a proposal</Badge>}
                    {entry.lost && <Badge tone="warn">lost a race</Badge>}
                  </p>
                  {edits.includes(entry) ? (
                    <Edit record={record} entry={entry} unfolded={edits.indexOf(entry) < UNFOLDED} />
                  ) : (
                    entry.text &&
                    entry.text !== (record.text ?? record.title) && (
                      <p class="said">{printable(entry.text)}</p>
                    )
                  )}
                </li>
              ))}
            </ol>
          )}
        </PagedList>
      </Section>
    </>
  );
}

function deedOf({ event, accepted }: HistoryEntry): string {
  if (accepted !== undefined) return `${accepted ? "accepted" : "rejected"} a proposal`;
  return event === "memory.superseded" ? "superseded it" : verbOf(event);
}

function Edit({ record, entry, unfolded }: { record: Whole; entry: HistoryEntry; unfolded: boolean }) {
  const [asked, setAsked] = useState(unfolded);
  if (!asked)
    return (
      <Button look="quiet" onPress={() => setAsked(true)}>
        Show what changed
      </Button>
    );
  const earlier = entry.version - 1;
  return (
    <>
      <Compared id={record.id} version={entry.version} />
      {"kind" in record && record.status === "current" && entry.fields && (
        <WriteButton
          look="quiet"
          onPress={() => act(() => restore(record, earlier))}
        >{`Restore v${earlier}`}</WriteButton>
      )}
    </>
  );
}

function Compared({ id, version }: { id: string; version: number }) {
  const pair = useLoad(
    (signal) =>
      Promise.all(
        [version - 1, version].map(async (one) => {
          // An earlier version does not know that its key has moved on, so its status would mislead.
          const { Status: _, ...wording } = wordingOf(await call("get", { id, version: one }, { signal }));
          return wording;
        }),
      ),
    [id, version],
    "never",
  );
  return (
    <Shown of={pair}>{([before = {}, after = {}]) => <Differences before={before} after={after} />}</Shown>
  );
}

function Lineage({ id, lineage, lineageContinues }: ShownFields) {
  return (
    <Section title="Values over time">
      <ol class="trail">
        {lineage.map((value, index) => {
          const before = lineage[index + 1];
          const text = before ? <Difference before={gistOf(before)} after={gistOf(value)} /> : gistOf(value);
          return (
            <li key={value.id}>
              <p class="byline">
                <Who actor={value.author} />
                <When at={value.at} />
                {value.status === "current" ? <Badge tone="good">current</Badge> : <Status of={value} />}
                {value.id === id ? <span>this one</span> : <RecordLink id={value.id}>Open</RecordLink>}
              </p>
              <p class="said">{text}</p>
            </li>
          );
        })}
      </ol>
      {lineageContinues && <p class="quiet-text">It goes on. Open the first or the last to follow it.</p>}
    </Section>
  );
}
