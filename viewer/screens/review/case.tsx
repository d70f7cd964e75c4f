import type { ComponentChildren } from "preact";
import { clip, oneLine } from "../../../src/core/text.js";
import type { Finding } from "../../../src/features/upkeep/finding.js";
import { WriteButton } from "../../parts/controls.js";
import { Contrast } from "../../parts/difference.js";
import { heading } from "../../parts/format.js";
import { Facts } from "../../parts/labels.js";
import { Byline, RecordLink } from "../../parts/rows.js";
import { Message, Shown } from "../../parts/states.js";
import { date, words } from "../../record/details.js";
import type { Whole } from "../../record/wording.js";
import type { Done } from "../../state/act.js";
import { call } from "../../state/api.js";
import { useLoad } from "../../state/load.js";
import { applyRemedy, KINDS, keepAll, keepOnly } from "./remedies.js";

/** More than these are listed, not set side by side. */
const MOST_SIDES = 4;
const LONGEST_SIDE = 1500;

interface Props {
  finding: Finding;
  settle: (work: () => Promise<Done>) => Promise<unknown>;
}

export function Case({ finding, settle }: Props) {
  const { kind, reason, records, remedy, command, proposed = {} } = finding;
  const { title, remedy: verb, keep } = KINDS[kind];
  const ids = records.length > MOST_SIDES || kind === "finished-todo" ? [] : records.map(({ id }) => id);
  // The records as they are now: the scan may be minutes old.
  const sides = useLoad((signal) => Promise.all(ids.map((id) => call("get", { id }, { signal }))), [ids]);
  return (
    <article class="case">
      <h2>{title}</h2>
      <p class="quiet-text">
        <Message text={reason} />
      </p>
      <Shown of={sides}>
        {(whole) => {
          const overtaken = whole.some(
            (record) =>
              "kind" in record && (kind === "proposal" ? !record.proposals : record.status !== "current"),
          );
          return (
            <>
              <div class="sides">
                {whole.map((record, index) => (
                  <Side key={record.id} record={record} other={whole[index === 0 ? 1 : 0]}>
                    {kind === "conflict" && !overtaken && (
                      <WriteButton
                        keys={String(index + 1)}
                        onPress={() => settle(() => keepOnly(finding, record.id))}
                      >
                        Keep this one
                      </WriteButton>
                    )}
                  </Side>
                ))}
                <Proposed fields={proposed} pin={whole[0]} />
              </div>
              {ids.length === 0 && (
                <ul class="related">
                  {records.map(({ id, text }) => (
                    <li key={id}>
                      <RecordLink id={id}>{oneLine(text)}</RecordLink>
                    </li>
                  ))}
                </ul>
              )}
              {overtaken ? (
                <div class="actions">
                  <WriteButton
                    look="primary"
                    keys="y"
                    onPress={() => settle(async () => ({ said: "Nothing was left to do." }))}
                  >
                    Go on
                  </WriteButton>
                  <span class="quiet-text">It was dealt with after the scan.</span>
                </div>
              ) : (
                <div class="actions">
                  <WriteButton look="primary" keys="y" onPress={() => settle(() => applyRemedy(remedy))}>
                    {verb}
                  </WriteButton>
                  {keep && (
                    <WriteButton keys="a" onPress={() => settle(() => keepAll(finding))}>
                      {keep}
                    </WriteButton>
                  )}
                  <code>{command}</code>
                </div>
              )}
            </>
          );
        }}
      </Shown>
    </article>
  );
}

function textOf(record: Whole): string {
  return clip(record.text ?? record.title, LONGEST_SIDE);
}

function Proposed({ fields: { text, ...others }, pin }: { fields: Record<string, string>; pin?: Whole }) {
  if (!pin || (text === undefined && Object.keys(others).length === 0)) return null;
  return (
    <div class="side">
      {text !== undefined && (
        <p class="claim" dir="auto">
          <Contrast text={text} other={textOf(pin)} />
        </p>
      )}
      <p class="byline">Proposed</p>
      <Facts of={Object.entries(others).map(([name, value]) => [heading(name), words(value)])} />
    </div>
  );
}

function Side({ record, other, children }: { record: Whole; other?: Whole; children: ComponentChildren }) {
  const memory = "kind" in record ? record : undefined;
  return (
    <div class="side">
      <p class="claim" dir="auto">
        <Contrast text={textOf(record)} other={textOf(other ?? record)} />
      </p>
      <Byline record={record} />
      <Facts
        of={[
          ["Source", words(memory?.source)],
          ["Rationale", words(memory?.rationale)],
          ["Confidence", memory?.confidence],
          ["Last checked", date(memory?.confirmedAt)],
        ]}
      />
      <div class="actions">
        {children}
        <RecordLink id={record.id}>Open</RecordLink>
      </div>
    </div>
  );
}
