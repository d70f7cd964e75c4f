import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { InputOf } from "../../../src/app.js";
import { STATEMENT_KINDS } from "../../../src/core/kinds.js";
import { LIMITS } from "../../../src/core/limits.js";
import { oneLine } from "../../../src/core/text.js";
import type { Finding } from "../../../src/features/upkeep/finding.js";
import type { Scanned } from "../../../src/features/upkeep/scan.js";
import { Button, Choice } from "../../parts/controls.js";
import { counted, number } from "../../parts/format.js";
import { Badge, Header } from "../../parts/labels.js";
import { Empty, Shown } from "../../parts/states.js";
import { act, type Done } from "../../state/act.js";
import { unchecked, useScope } from "../../state/api.js";
import { useCall } from "../../state/load.js";
import { useParams } from "../../state/route.js";
import { Case } from "./case.js";
import { KINDS } from "./remedies.js";

/** A scan reads every memory, and searches wait for it. Past this many it starts only when asked. */
const MOST_SCANNED_UNASKED = 10_000;

export function Review() {
  const { only } = useParams();
  const { allProjects } = useScope();
  const [asked, setAsked] = useState(0);
  const size = useCall("count", { type: "memory", kind: STATEMENT_KINDS, allProjects }, { refresh: "never" });
  const scan = (): void => setAsked(asked + 1);
  return (
    <div class="column wide">
      <Header title="Review" about="What may be wrong, doubled or over. Nothing changes until you say so.">
        <Choice
          name="only"
          label="Kind of finding"
          none="All findings"
          options={Object.entries(KINDS).map(([kind, { title }]) => [kind, title] as const)}
        />
        <Button onPress={scan}>Scan now</Button>
      </Header>
      <Shown of={size}>
        {({ total }) =>
          asked > 0 || total <= MOST_SCANNED_UNASKED ? (
            <Findings key={asked} input={unchecked("scan", { only, allProjects, limit: LIMITS.scan.most })} />
          ) : (
            <Empty title={`${number(total)} memories to read`}>
              That takes a while, and searches wait meanwhile. Press Scan now when it suits you.
            </Empty>
          )
        }
      </Shown>
    </div>
  );
}

function Findings({ input }: { input: InputOf<"scan"> }) {
  // A list that moved under the keys would settle the wrong finding.
  const scan = useCall("scan", input, { refresh: "never" });
  return (
    <Shown of={scan} fresh waiting="Reading every memory…">
      {(scanned) => <Queue scanned={scanned} again={scan.reload} />}
    </Shown>
  );
}

function Queue({ scanned: { findings, omitted }, again }: { scanned: Scanned; again: () => void }) {
  const [settled, setSettled] = useState<ReadonlySet<Finding>>(new Set());
  const [place, setPlace] = useState(0);
  const settling = useRef(false);
  const left = findings.filter((finding) => !settled.has(finding));
  const finding = left.find((one) => findings.indexOf(one) >= place) ?? left[0];
  const show = (one: Finding): void => setPlace(findings.indexOf(one));
  useLayoutEffect(() => {
    document.querySelector(".screen")?.scrollTo(0, 0);
  }, [finding]);

  if (!finding)
    return omitted > 0 ? (
      <Empty title={`${counted(settled.size, "finding")} settled`}>
        {counted(omitted, "more was", "more were")} not listed.{" "}
        <Button onPress={again}>Fetch the next</Button>
      </Empty>
    ) : (
      <Empty
        title={settled.size > 0 ? "All settled" : "Nothing needs you"}
        commands={["rookery scan", "rookery thresholds"]}
      >
        Proposals for your pins, conflicts, duplicates, memories whose files have changed and todos that are
        over come up here.
      </Empty>
    );

  async function settle(one: Finding, work: () => Promise<Done>): Promise<void> {
    // Two quick keys must not keep one side and then the other.
    if (settling.current) return;
    settling.current = true;
    await act(async () => {
      const { undo, ...done } = await work();
      setSettled((before) => new Set(before).add(one));
      const reopen = async (): Promise<Done> => {
        const undone = await undo!();
        setSettled((before) => new Set([...before].filter((other) => other !== one)));
        show(one);
        return undone;
      };
      return { ...done, undo: undo && reopen };
    });
    settling.current = false;
  }
  const at = left.indexOf(finding);
  return (
    <>
      <div class="progress">
        <p role="status">
          {`${at + 1} of ${number(left.length + omitted)}`}
          {settled.size > 0 && `, and ${number(settled.size)} settled`}
          <span class="unseen">: {KINDS[finding.kind].title}</span>
        </p>
        <Button look="quiet" keys="k" onPress={() => show(left.at(at - 1)!)}>
          Back
        </Button>
        <Button look="quiet" keys="j" onPress={() => show(left[at + 1] ?? left[0]!)}>
          Skip
        </Button>
      </div>
      <Case key={findings.indexOf(finding)} finding={finding} settle={(work) => settle(finding, work)} />
      {left.length > 1 && (
        <ol class="queue" aria-label="Findings">
          {left.map((one) => (
            <li key={findings.indexOf(one)}>
              <button type="button" aria-current={one === finding} onClick={() => show(one)}>
                <Badge tone={one.kind === "conflict" ? "warn" : undefined}>{KINDS[one.kind].title}</Badge>
                <span>{oneLine(one.records[0]?.text ?? "")}</span>
              </button>
            </li>
          ))}
        </ol>
      )}
    </>
  );
}
