import { LIMITS } from "../../../src/core/limits.js";
import { INBOX_GROUPS } from "../../../src/features/work/inbox-groups.js";
import type { WorkSummary } from "../../../src/features/work/summary.js";
import { AgentChoice, WriteButton } from "../../parts/controls.js";
import { number } from "../../parts/format.js";
import { Section } from "../../parts/labels.js";
import { gistOf, Row } from "../../parts/rows.js";
import { Empty, Shown } from "../../parts/states.js";
import { movesOf } from "../../record/work-actions.js";
import { useCall } from "../../state/load.js";
import { useParams } from "../../state/route.js";

export function Inbox() {
  const { agent } = useParams();

  const inbox = useCall("inbox", { limit: LIMITS.inbox.most }, { as: agent });
  return (
    <div class="measure">
      <div class="filters">
        <AgentChoice name="agent" label="Whose inbox" none="As you" as />
        <span class="quiet-text">From every project. Looking marks nothing as read.</span>
      </div>
      <Shown of={inbox}>
        {({ items, omitted }) => (
          <>
            {items.length === 0 && (
              <Empty
                title="Nothing is waiting"
                commands={['rookery memo send human --subject "Prices" --body "Round down?" --as codex']}
              >
                Todos that need an answer, unread memos and kudos arrive here.
              </Empty>
            )}
            {[...Map.groupBy(items, ({ why }) => why)].map(([why, group]) => (
              <Section key={why} title={INBOX_GROUPS[why]}>
                <ul class="rows">
                  {group.map((item) => (
                    <Row key={item.id} record={item}>
                      {!agent && <Moves work={item} />}
                    </Row>
                  ))}
                </ul>
              </Section>
            ))}
            {omitted > 0 && <p class="more">{number(omitted)} more follow as these are answered.</p>}
          </>
        )}
      </Shown>
    </div>
  );
}

/** The likeliest two. The record has them all. */
export function Moves({ work }: { work: WorkSummary }) {
  return (
    <div class="actions">
      {movesOf(work)
        .slice(0, 2)
        .map(({ label, run }) => (
          <WriteButton key={label} label={`${label}: ${gistOf(work)}`} onPress={run}>
            {label}
          </WriteButton>
        ))}
    </div>
  );
}
