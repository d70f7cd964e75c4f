import { oneLine } from "../../src/core/text.js";
import type { MemoryRecord } from "../../src/features/memory/present.js";
import { Button, WriteButton } from "../parts/controls.js";
import { Section, When } from "../parts/labels.js";
import { Stored } from "../parts/markdown.js";
import { Byline, gistOf, RecordLink } from "../parts/rows.js";
import { Shown } from "../parts/states.js";
import { act } from "../state/act.js";
import { useCall } from "../state/load.js";
import { go, hrefTo } from "../state/route.js";
import { chips, date, Group, list, paths, words } from "./details.js";
import { History } from "./history.js";
import {
  edit,
  forget,
  link,
  pin,
  reconfirm,
  restore,
  supersede,
  unforget,
  unlink,
} from "./memory-actions.js";

/** A shorter text is set as a headline. */
const LONGEST_STATEMENT = 280;

export function MemoryView({ memory }: { memory: MemoryRecord }) {
  const { status, page } = memory;
  const current = status === "current" && page === undefined;
  return (
    <>
      <Standing memory={memory} />
      {memory.proposals !== undefined && (
        <p class="callout warn">
          <span>
            An agent wants this pin changed. <a href={hrefTo("review", { only: "proposal" })}>Review it</a>
          </span>
        </p>
      )}
      {memory.title && <h2 class="title">{oneLine(memory.title)}</h2>}
      <div class={memory.text.length < LONGEST_STATEMENT ? "statement" : undefined}>
        <Stored text={memory.text} file={page !== undefined} />
      </div>
      <Byline record={memory} />
      {current && <Actions memory={memory} />}
      <Group
        title="Reasons"
        of={[
          ["Rationale", words(memory.rationale)],
          ["Goal", words(memory.goal)],
          ["Outcome", words(memory.outcome)],
          ["Constraints", list(memory.constraints)],
        ]}
      />
      <Group
        title="Evidence"
        action={
          current && (
            <WriteButton look="quiet" onPress={() => act(() => reconfirm(memory))}>
              Mark as checked
            </WriteButton>
          )
        }
        of={[
          ["Source", words(memory.source) ?? (current && <span class="quiet-text">None given</span>)],
          ["Confidence", memory.confidence],
          ["To verify", words(memory.verify)],
          ["Unknown", words(memory.unknowns)],
          ["Files", paths(memory.files?.map(({ path }) => path))],
          ["Last checked", date(memory.confirmedAt)],
        ]}
      />
      {current && <Links memory={memory} />}
      {page === undefined && <History record={memory} />}
      <Group
        title="Details"
        of={[
          ["Tags", chips("tags", memory.tags)],
          ["People", chips("people", memory.people)],
          ["Key", memory.key && <code>{oneLine(memory.key)}</code>],
          ["Persona", words(memory.persona)],
          ["Thread", words(memory.thread)],
          ["Due", date(memory.due)],
          ["Visibility", [memory.visibility, ...(memory.to ?? [])].join(", ")],
          ["Project", words(memory.project) ?? "All projects"],

          ["Dated", date(memory.at)],
          ["Stored", date(memory.createdAt)],
          ["Id", <code key="id">{memory.id}</code>],
        ]}
      />
    </>
  );
}

function Standing({ memory }: { memory: MemoryRecord }) {
  const { id, status, page, project, supersededBy, supersededAt, forgottenBecause } = memory;
  if (page !== undefined)
    return (
      <p class="callout">
        <span>
          A section of <a href={hrefTo("pages", { page, project })}>{oneLine(page)}</a>.
        </span>
      </p>
    );
  if (status === "current") return null;
  if (status === "purged") return <p class="callout bad">Purged. Its text is gone for good.</p>;
  return status === "forgotten" ? (
    <div class="callout bad">
      <p>Forgotten{forgottenBecause ? `: ${oneLine(forgottenBecause)}` : "."}</p>
      <WriteButton onPress={() => act(() => unforget(id))}>Bring back</WriteButton>
    </div>
  ) : (
    <div class="callout warn">
      <p>
        Superseded {supersededAt && <When at={supersededAt} />}.{" "}
        {supersededBy && <RecordLink id={supersededBy}>See what replaced it</RecordLink>}
      </p>
      <WriteButton onPress={() => act(() => restore(memory))}>Make current again</WriteButton>
    </div>
  );
}

function Actions({ memory }: { memory: MemoryRecord }) {
  return (
    <div class="actions">
      <WriteButton keys="e" onPress={() => edit(memory)}>
        Edit
      </WriteButton>
      <WriteButton keys="p" onPress={() => act(() => pin(memory))}>
        {memory.pin ? "Unpin" : "Pin"}
      </WriteButton>
      <WriteButton keys="s" onPress={() => supersede(memory)}>
        Supersede
      </WriteButton>
      <WriteButton keys="f" onPress={() => forget(memory)}>
        Forget
      </WriteButton>
    </div>
  );
}

function Links({ memory }: { memory: MemoryRecord }) {
  const links = useCall("links", { id: memory.id });
  return (
    <Section
      title="Links"
      action={
        <div class="actions">
          <WriteButton look="quiet" onPress={() => link(memory)}>
            Add a link
          </WriteButton>
          <Button look="quiet" keys="v" onPress={() => go(hrefTo("graph", { around: memory.id }))}>
            Graph
          </Button>
        </div>
      }
    >
      <Shown of={links}>
        {({ items, omitted }) => (
          <ul class="related">
            {items.map((other) => (
              <li key={other.id}>
                <RecordLink id={other.id}>{gistOf(other)}</RecordLink>
                {!other.explicit && <small>recalled together</small>}
                <WriteButton
                  look="quiet"
                  icon="close"
                  label={`Unlink ${gistOf(other)}`}
                  onPress={() => act(() => unlink([memory.id, other.id], other.explicit))}
                />
              </li>
            ))}
            {omitted > 0 && <li class="quiet-text">And {omitted} weaker ones.</li>}
            {items.length === 0 && (
              <li class="quiet-text">None yet. Memories that are recalled together link by themselves.</li>
            )}
          </ul>
        )}
      </Shown>
    </Section>
  );
}
