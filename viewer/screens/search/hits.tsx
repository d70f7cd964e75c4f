import type { ComponentChild } from "preact";
import { useMemo, useState } from "preact/hooks";
import { LIMITS } from "../../../src/core/limits.js";
import { oneLine } from "../../../src/core/text.js";
import type { Hit } from "../../../src/features/recall/hits.js";
import { Button } from "../../parts/controls.js";
import { counted, heading, number } from "../../parts/format.js";
import { gistOf, Row } from "../../parts/rows.js";
import { Empty, Shown, Warnings } from "../../parts/states.js";
import { call, session, unchecked, useScope } from "../../state/api.js";
import { useLoad } from "../../state/load.js";
import type { Params } from "../../state/route.js";

const FIRST = 20;
/** A team's server limits a token's requests, so there the search waits for a pause in the typing. */
const PAUSE_MS = 150;

export function Hits({ query, filters }: { query: string; filters: Params }) {
  const { allProjects } = useScope();
  const [widened, setWidened] = useState<string>();
  const limit = widened === query ? LIMITS.recall.most : FIRST;
  // A person's look is no agent's use: it must not keep a memory alive, or tie it to others.
  const input = unchecked("recall", {
    ...filters,
    query,
    limit,
    allProjects,
    explain: true,
    reinforce: false,
  });
  const found = useLoad(
    async (signal) => {
      if (session().mode === "team") await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      return { ...(await call("recall", input, { signal })), query };
    },
    [input],
  );
  return (
    <Shown of={found} waiting="Searching…">
      {({ hits, linked = [], omitted, warnings, query: asked }) => {
        const matches = hits.filter(({ score }) => score > 0).length;
        return (
          <>
            <Warnings of={warnings} />
            <p class="tally" role="status">
              {counted(matches + omitted, "match", "matches")} for “{oneLine(asked)}”
            </p>
            {hits.length === 0 && (
              <Empty title="Nothing matches">
                Try other words{Object.keys(filters).length > 0 && ", fewer filters"}
                {!allProjects && ", or all projects"}. What is superseded or forgotten shows under Status when
                the search is empty.
              </Empty>
            )}
            <ul class="rows">
              {[...hits, ...linked].map((hit) => (
                <HitRow key={hit.id} hit={hit} />
              ))}
            </ul>
            {omitted > 0 && (
              <p class="more">
                {limit === FIRST && <Button onPress={() => setWidened(query)}>Show more</Button>}
                <span>
                  The best {number(matches)} of {number(matches + omitted)}.
                  {limit > FIRST && " Add a word or a filter to narrow it."}
                </span>
              </p>
            )}
          </>
        );
      }}
    </Shown>
  );
}

const WORD = /[\p{L}\p{N}]+/gu;
/** A word and its other forms mostly share this many letters. */
const STEM = 4;

/** A guide for the eye. What matched is for `why` to say. */
function marked(text: string, why: string): ComponentChild[] {
  const named = /^matched ([^;]*?)(?: and \d+ more)?(?:;|$)/.exec(why)?.[1] ?? "";
  const words = named.toLowerCase().match(WORD) ?? [];
  const fits = (piece: string): boolean =>
    words.some(
      (word) =>
        piece === word ||
        (Math.min(word.length, piece.length) >= STEM && (piece.startsWith(word) || word.startsWith(piece))),
    );
  const pieces: ComponentChild[] = [];
  let from = 0;
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (!fits(word.toLowerCase())) continue;
    pieces.push(text.slice(from, index), <mark>{word}</mark>);
    from = index + word.length;
  }
  return [...pieces, text.slice(from)];
}

/** The last results stay while the next key's are on their way, and should cost nothing meanwhile. */
function HitRow({ hit }: { hit: Hit }) {
  return useMemo(
    () => (
      <Row record={hit} text={marked(gistOf(hit), hit.why)}>
        <Why hit={hit} />
      </Row>
    ),
    [hit],
  );
}

function Why({ hit: { why, signals = {}, score, stale, conflicts } }: { hit: Hit }) {
  const [open, setOpen] = useState(false);
  const doubt = stale || conflicts ? "doubt" : "";
  if (score === 0) return <p class={`why ${doubt}`}>{oneLine(why)}</p>;
  return (
    <details class={`why ${doubt}`} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{oneLine(why)}</summary>
      {open && (
        <dl>
          {Object.entries({ ...signals, score }).map(([name, part]) => (
            <div key={name}>
              <dt>{heading(name)}</dt>
              <dd>{part.toFixed(2)}</dd>
            </div>
          ))}
        </dl>
      )}
    </details>
  );
}
