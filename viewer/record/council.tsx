import { oneLine, printable } from "../../src/core/text.js";
import { REMARK_KINDS, type Remark } from "../../src/features/work/councils/council.js";
import type { WorkRecord } from "../../src/features/work/present.js";
import { Section } from "../parts/labels.js";
import { Markdown } from "../parts/markdown.js";
import { RecordLink } from "../parts/rows.js";
import { hrefTo } from "../state/route.js";
import { Group, list, words } from "./details.js";

const TITLES: Record<Remark["kind"], string> = {
  frame: "Frame",
  position: "Opening positions",
  response: "Responses",
  agreement: "Agreed",
  disagreement: "Disputed",
  option: "Options",
};

export function Council({ council }: { council: WorkRecord }) {
  const { members = [], missing, remarks = [], nextStep, decision } = council;
  const seats = members.map((persona) => (
    <a key={persona} href={hrefTo("personas", { persona })}>
      {oneLine(persona)}
    </a>
  ));
  return (
    <>
      <Group
        title="The council"
        of={[
          ["Members", list(seats)],
          ["Missing", list(missing)],
          ["Next step", words(nextStep)],
          ["Outcome", decision && <RecordLink id={decision}>Read the decision</RecordLink>],
        ]}
      />
      {REMARK_KINDS.map((kind) => {
        const said = remarks.filter((remark) => remark.kind === kind);
        if (said.length === 0) return null;
        return (
          <Section key={kind} title={TITLES[kind]}>
            {said.map(({ persona, text, tradeOffs }, index) => (
              <div key={index} class="remark">
                {(kind === "option" || persona) && (
                  <strong>{kind === "option" ? `Option ${index + 1}` : persona}</strong>
                )}
                <Markdown text={text} />
                {tradeOffs && <p class="quiet-text">{printable(tradeOffs)}</p>}
              </div>
            ))}
          </Section>
        );
      })}
    </>
  );
}
