import { oneLine } from "../../src/core/text.js";
import type { WorkRecord } from "../../src/features/work/present.js";
import { UNFINISHED } from "../../src/features/work/todos/queue.js";
import { WriteButton } from "../parts/controls.js";
import { Section, When, Who } from "../parts/labels.js";
import { Stored } from "../parts/markdown.js";
import { Byline, gistOf, RecordLink, Row, Rows, Status } from "../parts/rows.js";
import { PagedList, Shown } from "../parts/states.js";
import { useCall, usePages } from "../state/load.js";
import { Council } from "./council.js";
import { chips, date, Group, list, paths, words } from "./details.js";
import { History } from "./history.js";
import { editTodo, movesOf } from "./work-actions.js";

/** Each costs a request, and a todo can have a hundred under it. */
const MOST_NAMED = 10;

export function WorkView({ work }: { work: WorkRecord }) {
  const { type, claimedBy, until, waitsFor = [], blockedBy = [] } = work;
  const body = work.description ?? work.body ?? (type === "kudos" ? work.reason : undefined);
  return (
    <>
      <h2 class="title">{gistOf(work)}</h2>
      <Byline record={work} />
      {body && <Stored text={body} />}
      <div class="actions">
        {movesOf(work).map(({ label, keys, run }) => (
          <WriteButton key={label} keys={keys} onPress={run}>
            {label}
          </WriteButton>
        ))}
        {type === "todo" && UNFINISHED.includes(work.status) && (
          <WriteButton keys="e" onPress={() => editTodo(work)}>
            Edit
          </WriteButton>
        )}
      </div>
      {type === "council" && <Council council={work} />}
      {type === "memo" && <Thread id={work.id} />}
      <Group
        title="Details"
        of={[
          ["For", work.pool && "Anyone"],
          ["Claimed by", claimedBy && <Who actor={claimedBy} />],
          ["Until", until && <When at={until} />],
          ["Waits for", named(waitsFor)],
          ["Waited for", named(blockedBy.filter((id) => !waitsFor.includes(id)))],
          ["Part of", work.parent && named([work.parent])],
          ["Priority", work.priority],
          ["Due", date(work.due)],
          ["Comes out", date(work.notBefore)],
          ["Paths", paths(work.paths)],
          ["Goal", words(work.goal)],
          ["Constraints", list(work.constraints)],
          ["Outcome", words(work.outcome)],
          ["Done by", work.doneBy && <Who actor={work.doneBy} />],
          ["Reason", words(type === "kudos" ? work.revokedBecause : work.reason)],
          ["Evidence", list(work.evidence)],
          ["Tags", chips("tags", work.tags)],
          ["People", chips("people", work.people)],
          ["Visibility", work.visibility],
          ["Id", <code key="id">{work.id}</code>],
        ]}
      />
      {work.memories && (
        <Section title="Memories it needs">
          <Rows of={work.memories} />
        </Section>
      )}
      <History record={work} />
    </>
  );
}

function named(ids: readonly string[]) {
  const shown = ids.slice(0, MOST_NAMED).map((id) => <Named key={id} id={id} />);
  return list(ids.length > MOST_NAMED ? [...shown, `and ${ids.length - MOST_NAMED} more`] : shown);
}

function Named({ id }: { id: string }) {
  return (
    <Shown of={useCall("get", { id }, { refresh: "own" })}>
      {(other) => (
        <>
          <RecordLink id={id}>{gistOf(other)}</RecordLink> <Status of={other} />
        </>
      )}
    </Shown>
  );
}

function Thread({ id }: { id: string }) {
  const thread = usePages("memo.thread", { id });
  if (thread.data?.length === 1) return null;
  return (
    <Section title="Thread">
      <PagedList of={thread} empty={null}>
        {(memos) => (
          <ul class="rows">
            {memos.map((memo) => (
              <Row key={memo.id} record={memo} text={oneLine(memo.body)} />
            ))}
          </ul>
        )}
      </PagedList>
    </Section>
  );
}
