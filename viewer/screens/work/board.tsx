import type { InputOf } from "../../../src/app.js";
import { oneLine } from "../../../src/core/text.js";
import type { Card } from "../../../src/features/work/todos/board.js";
import { AgentChoice } from "../../parts/controls.js";
import { heading, number } from "../../parts/format.js";
import { Badge, When, Who } from "../../parts/labels.js";
import { Due, gistOf, RecordLink, Status, useWhere } from "../../parts/rows.js";
import { Empty, PagedList } from "../../parts/states.js";
import { useScope } from "../../state/api.js";
import { usePages } from "../../state/load.js";
import { useParams } from "../../state/route.js";

const WHEN_EMPTY = {
  offered: "Nothing awaits an answer.",
  open: "Nothing is left to start.",
  claimed: "Nobody is at work.",
  done: "Nothing is finished yet.",
};

export function Board() {
  const { to } = useParams();
  const { allProjects } = useScope();
  const useColumn = (column: InputOf<"todo.board">["column"], limit = 25) => ({
    column,
    cards: usePages("todo.board", { column, to, allProjects, limit }),
  });
  const columns = [useColumn("offered"), useColumn("open"), useColumn("claimed"), useColumn("done", 10)];
  if (!to && columns.every(({ cards }) => cards.first?.total === 0 && cards.error === undefined))
    return (
      <Empty
        title="No todos yet"
        commands={['rookery todo add "Migrate the prices table" --pool', "rookery todo claim --as codex"]}
      >
        Leave a todo for anyone, or offer it to one agent. The board shows who has claimed what, and what each
        waits for.
      </Empty>
    );
  return (
    <>
      <div class="filters">
        <AgentChoice
          name="to"
          label="Whose todos"
          none="Everyone's"
          extra={[
            ["me", "yours"],
            ["pool", "for anyone"],
          ]}
        />
      </div>
      <div class="board">
        {columns.map(({ column, cards }) => (
          <section key={column} aria-label={heading(column)}>
            <h2>
              {heading(column)} {cards.first && <span>{number(cards.first.total)}</span>}
            </h2>
            <PagedList
              of={cards}
              total={cards.first?.total}
              empty={<p class="quiet-text">{WHEN_EMPTY[column]}</p>}
            >
              {(items) => (
                <ul>
                  {items.map((card) => (
                    <TodoCard key={card.id} card={card} />
                  ))}
                </ul>
              )}
            </PagedList>
          </section>
        ))}
      </div>
    </>
  );
}

function TodoCard({ card }: { card: Card }) {
  const { id, status, priority, to, claimedBy, until, due, overdue, waitsFor, project } = card;
  const where = useWhere(project);
  const holder = claimedBy ?? card.doneBy ?? to;
  const live = status !== "done";
  return (
    <li class={`row card ${waitsFor ? "blocked" : ""}`}>
      <RecordLink id={id} row>
        {gistOf(card)}
      </RecordLink>
      <p class="byline">
        {holder ? <Who actor={holder} /> : live && <span>anyone</span>}
        {where && <span>{oneLine(where)}</span>}
        {status === "rejected" && <Status of={card} />}
        {live && priority && priority !== "normal" && (
          <Badge tone={({ urgent: "bad", high: "warn", low: undefined } as const)[priority]}>
            {priority}
          </Badge>
        )}
        {live && due && <Due at={due} late={overdue} />}
      </p>
      {until && (
        <p class="note">
          Lease ends <When at={until} />
        </p>
      )}
      {waitsFor?.map((other) => (
        <p key={other.id} class="note">
          Waits for <RecordLink id={other.id}>{oneLine(other.title)}</RecordLink>
        </p>
      ))}
    </li>
  );
}
