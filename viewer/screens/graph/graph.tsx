import { useEffect, useRef, useState } from "preact/hooks";
import { Header, Section } from "../../parts/labels.js";
import { gistOf, RecordLink } from "../../parts/rows.js";
import { Empty, Shown } from "../../parts/states.js";
import { theme } from "../../shell/theme.js";
import { useLoad } from "../../state/load.js";
import { go, hrefTo, hrefWith, useParams } from "../../state/route.js";
import { type Neighbourhood, neighbourhoodOf } from "./neighbourhood.js";

export function Graph() {
  const { around } = useParams();
  return (
    <div class="column wide">
      <Header title="Graph" about="What lies within two steps of one memory." />
      {around ? <Around id={around} /> : <Empty title="Choose a memory">Open one, and press Graph.</Empty>}
    </div>
  );
}

function Around({ id }: { id: string }) {
  const loaded = useLoad(
    (signal) => Promise.all([neighbourhoodOf(id, signal), import("./draw.js")]),
    [id],
    "own",
  );
  return (
    <Shown of={loaded}>
      {([neighbourhood, { draw }]) => {
        const { centre, ties, partial } = neighbourhood;
        return (
          <>
            <p class="claim">
              <RecordLink id={centre.id}>{gistOf(centre)}</RecordLink>
            </p>
            {ties.length === 0 ? (
              <Empty title="It stands alone" commands={["rookery link ID ID"]}>
                Link it to another memory, or let use do it: those that agents recall together grow closer.
              </Empty>
            ) : (
              <>
                <Picture neighbourhood={neighbourhood} draw={draw} />
                <Section title="The same, as a list">
                  <Ties neighbourhood={neighbourhood} from={centre.id} />
                  {partial && (
                    <p class="quiet-text">
                      Only the strongest are shown. Centre on another memory to see its own.
                    </p>
                  )}
                </Section>
              </>
            )}
          </>
        );
      }}
    </Shown>
  );
}

function Picture({
  neighbourhood,
  draw,
}: {
  neighbourhood: Neighbourhood;
  draw: typeof import("./draw.js").draw;
}) {
  const canvas = useRef<HTMLDivElement>(null);
  const [dark, setDark] = useState<boolean>();
  useEffect(() => {
    const system = matchMedia("(prefers-color-scheme: dark)");
    system.onchange = () => setDark(system.matches);
    return () => void (system.onchange = null);
  }, []);
  useEffect(
    () => draw(canvas.current!, neighbourhood, (open) => go(hrefWith({ open }))),
    [neighbourhood, theme.use(), dark],
  );
  return (
    // Cytoscape adds a style element, which the policy refuses, unless something has this id.
    <figure class="picture" id="__________cytoscape_stylesheet">
      <div ref={canvas} role="img" aria-label="The graph. The list below has the same ties." />
      <figcaption class="byline">
        <span class="tie linked">linked</span>
        <span class="tie">recalled together</span>
        <span class="tie value">earlier or later value</span>
      </figcaption>
    </figure>
  );
}

function Ties({ neighbourhood, from }: { neighbourhood: Neighbourhood; from: string }) {
  const ties = neighbourhood.ties.filter((tie) => tie.from === from);
  if (ties.length === 0) return null;
  return (
    <ul class="ties">
      {ties.map(({ to, kind }) => (
        <li key={to.id}>
          <div class="row">
            <RecordLink id={to.id} row>
              {gistOf(to)}
            </RecordLink>
            <p class="byline">
              <span>{kind}</span>
              <a href={hrefTo("graph", { around: to.id })} aria-label={`Centre on ${gistOf(to)}`}>
                Centre
              </a>
            </p>
          </div>
          {from === neighbourhood.centre.id && <Ties neighbourhood={neighbourhood} from={to.id} />}
        </li>
      ))}
    </ul>
  );
}
