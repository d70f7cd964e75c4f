import type { ComponentChildren } from "preact";
import { sameActor } from "../../src/core/actors.js";
import { oneLine } from "../../src/core/text.js";
import type { Hit } from "../../src/features/recall/hits.js";
import type { RecordSummary } from "../../src/features/records/summary.js";
import { session, useScope } from "../state/api.js";
import { hrefWith, useParams } from "../state/route.js";
import { isMe, nameOf } from "./format.js";
import { Icon } from "./icon.js";
import { Badge, type Tone, When, Who } from "./labels.js";

export type Summary = RecordSummary | Hit;

/** It opens the record beside the screen. `j` and `k` move between those that stand for a row. */
export function RecordLink({
  id,
  row,
  children,
}: {
  id: string;
  row?: boolean;
  children: ComponentChildren;
}) {
  const current = useParams().open === id;
  return (
    <a
      href={hrefWith({ open: id })}
      class={row ? "row-link" : undefined}
      data-record={id}
      aria-current={current}
      dir="auto"
    >
      {children}
    </a>
  );
}

/** One line that stands for the record. */
export function gistOf(record: Summary): string {
  if (record.status === "purged") return "Purged";
  // A hit for work has its title on the first line.
  const text = "kind" in record ? record.text : (record.text?.replace("\n", " · ") ?? record.title);
  return oneLine(text) || `A ${record.status} ${record.type}`;
}

const TONES: Partial<Record<string, Tone>> = {
  forgotten: "bad",
  purged: "bad",
  rejected: "bad",
  revoked: "bad",
  superseded: "warn",
  assigned: "warn",
  sent: "accent",
  done: "good",
  decided: "good",
};

export function Status({ of: { status, type } }: { of: Summary }) {
  if (status === "current") return null;
  return <Badge tone={TONES[status]}>{type === "memo" && status === "sent" ? "unread" : status}</Badge>;
}

/** A record's project, unless that goes without saying. */
export function useWhere(name: string | undefined): string | undefined {
  const { project } = useScope();
  if (project === undefined) return name;
  if (name === undefined) return "global";
  return name === (project === session().project?.id ? session().project?.name : project) ? undefined : name;
}

/** Whose word it is, and what else helps to judge it. */
export function Byline({ record }: { record: Summary }) {
  const where = useWhere(record.project);
  const memory = "kind" in record ? record : undefined;
  const work = "kind" in record ? undefined : record;
  return (
    <p class="byline">
      <span class="kind">{memory?.page ?? memory?.kind ?? record.type}</span>
      <span class="parties">
        <Who actor={record.author} />
        {work?.to && (
          <>
            {" to "}
            <Who actor={work.to} />
          </>
        )}
      </span>
      <When at={record.at} />
      {record.revisedBy && !sameActor(record.revisedBy, record.author) && (
        <span>revised by {isMe(record.revisedBy) ? "you" : nameOf(record.revisedBy)}</span>
      )}
      {where && <span>{oneLine(where)}</span>}
      {memory?.pin && (
        <span class="pinned">
          <Icon name="pin" />
          pinned
        </span>
      )}
      {record.visibility === "private" && <Badge>private</Badge>}
      {memory?.confidence === "low" && <Badge tone="warn">low confidence</Badge>}
      {record.due && <Due at={record.due} late={work?.overdue} />}
      <Status of={record} />
    </p>
  );
}

export function Due({ at, late }: { at: string; late?: boolean }) {
  return (
    <Badge tone={late ? "bad" : undefined}>
      {late ? "was due" : "due"} <When at={at} />
    </Badge>
  );
}

interface RowProps {
  record: Summary;
  /** In place of its gist. */
  text?: ComponentChildren;
  children?: ComponentChildren;
}

export function Row({ record, text, children }: RowProps) {
  return (
    <li class="row">
      <RecordLink id={record.id} row>
        {"kind" in record && record.title && <strong>{oneLine(record.title)} </strong>}
        <span class="gist">{text ?? gistOf(record)}</span>
      </RecordLink>
      <Byline record={record} />
      {children}
    </li>
  );
}

export function Rows({ of }: { of: readonly Summary[] }) {
  return (
    <ul class="rows">
      {of.map((record) => (
        <Row key={record.id} record={record} />
      ))}
    </ul>
  );
}
