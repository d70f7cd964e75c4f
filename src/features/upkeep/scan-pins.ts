import { actorName } from "../../core/actors.js";
import { shortId } from "../../core/ids.js";
import type { Selection } from "../../core/selection.js";
import { scanRecords } from "../../engine/find.js";
import type { Context } from "../../engine/operation.js";
import type { Snapshot } from "../../store/port.js";
import {
  endOfSlot,
  type FileAnchor,
  keyDigestOf,
  type Memory,
  type Proposal,
  readableMemory,
  statusOf,
} from "../memory/index.js";
import { type Finding, finding } from "./finding.js";

const PAGE = 256;

/** What agents want changed in the memories that a human pinned. */
export async function scanPins(
  context: Context,
  snapshot: Snapshot,
  selection: Selection,
): Promise<Finding[]> {
  const [findings, pins] = [[] as Finding[], [] as Memory[]];
  const statuses = ["current", "superseded", "forgotten"];
  for await (const { state } of scanRecords(
    snapshot,
    { ...selection, kinds: undefined, types: ["memory"], pinned: true, statuses },
    PAGE,
  )) {
    const pin = state as Memory;
    const shown = { id: pin.id, text: pin.content.text };
    for (const proposal of pin.proposals ?? []) {
      const { action, fields } = await describe(context, snapshot, proposal);
      const remedy = { operation: "proposal.accept", input: { id: pin.id, proposal: proposal.id } } as const;
      findings.push({
        ...finding("proposal", `${actorName(proposal.by)} proposes to ${action}.`, [shown], remedy),
        proposed: fields,
      });
    }
    pins.push(pin);
  }
  return [...findings, ...(await conflictsWith(snapshot, pins))];
}

/** Agents' values that stand beside a human's pin under its key: their own pins, or from a home that had not seen it. */
async function conflictsWith(snapshot: Snapshot, pins: readonly Memory[]): Promise<Finding[]> {
  const keyed = pins.filter((pin) => pin.content.key !== undefined && statusOf(pin) === "current");
  const findings: Finding[] = [];
  for (const pin of keyed.filter(({ pinned }) => pinned)) {
    const key = pin.content.key!;
    const last = (await snapshot.neighbours(endOfSlot(pin, key))).before?.state as Memory;
    const others = keyed.filter(({ content }) => keyDigestOf(content.key) === keyDigestOf(key));
    for (const other of new Map([last, ...others].map((one) => [one.id, one])).values())
      if (!other.pinned && other.keyedByAgent !== undefined && statusOf(other) === "current")
        findings.push(
          finding(
            "conflict",
            `${actorName(other.owner)} stored another value under this pin's key. This keeps the pin.`,
            [pin, other].map(({ id, content }) => ({ id, text: content.text })),
            { operation: "forget", input: { ids: [other.id], reason: "outdated" } },
          ),
        );
  }
  return findings;
}

/** Every field is given whole, since a person agrees to what they are shown. */
async function describe(
  context: Context,
  snapshot: Snapshot,
  { change }: Proposal,
): Promise<{ action: string; fields: Record<string, string> }> {
  switch (change.type) {
    case "memory.revised": {
      const { set, clear } = change.payload;
      const unpins = set.pin === false || clear.includes("pin");
      return {
        action: unpins ? "unpin it" : "revise it",
        fields: asText({ ...set, pin: undefined, removes: clear }),
      };
    }
    case "memory.proposed":
      return { action: "replace it", fields: asText({ ...change.payload.content, at: undefined }) };
    case "memory.superseded": {
      const other = await readableMemory(context, snapshot, change.payload.replacement.id);
      return {
        action: other ? `replace it with ${shortId(other.id)}` : "retire it",
        fields: asText({ text: other?.content.text }),
      };
    }
    case "memory.moved": {
      const { visibility, project } = change.payload.placement;
      return { action: "move it", fields: asText({ visibility, project: project ?? "all projects" }) };
    }
    case "memory.unsuperseded":
    case "memory.unforgotten":
      return { action: "bring it back", fields: {} };
    default:
      return { action: "forget it", fields: asText(change.payload) };
  }
}

type Value = string | boolean | FileAnchor;

function asText(fields: Record<string, Value | readonly Value[] | undefined>): Record<string, string> {
  const word = (value: Value): string => (typeof value === "object" ? value.path : String(value));
  const texts = Object.entries(fields).map(
    ([name, value]) => [name, [value ?? []].flat().map(word).join(", ")] as const,
  );
  return Object.fromEntries(texts.filter(([, text]) => text !== ""));
}
