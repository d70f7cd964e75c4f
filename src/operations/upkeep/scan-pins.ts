import { actorName } from "../../core/actors.js";
import { shortId } from "../../core/ids.js";
import type { Selection } from "../../core/selection.js";
import { type FileAnchor, type Memory, statusOf } from "../../memory/memory.js";
import type { Proposal } from "../../memory/pins.js";
import { endOfSlot } from "../../memory/scope.js";
import type { Snapshot } from "../../store/port.js";
import { readableMemory, scanRecords } from "../find.js";
import type { Context } from "../operation.js";
import { type Finding, finding } from "./finding.js";

const PAGE = 256;

/** What agents want changed in the memories that a human pinned. */
export async function scanPins(
  context: Context,
  snapshot: Snapshot,
  selection: Selection,
): Promise<Finding[]> {
  const findings: Finding[] = [];
  const statuses = ["current", "superseded", "forgotten"];
  for await (const { state } of scanRecords(
    snapshot,
    { ...selection, kinds: undefined, types: ["memory"], pinned: true, statuses },
    PAGE,
  )) {
    const pin = state as Memory;
    const shown = { id: pin.id, text: pin.content.text };
    for (const proposal of pin.proposals ?? []) {
      const { wish, fields } = await describe(context, snapshot, proposal);
      const remedy = { operation: "proposal.accept", input: { id: pin.id, proposal: proposal.id } } as const;
      findings.push({
        ...finding("proposal", `${actorName(proposal.by)} proposes to ${wish}.`, [shown], remedy),
        proposed: fields,
      });
    }
    const other = await valueBeside(snapshot, pin);
    if (other)
      findings.push(
        finding(
          "conflict",
          `${actorName(other.owner)} stored another value under this pin's key, in a home that had not seen the pin. This keeps the pin.`,
          [shown, { id: other.id, text: other.content.text }],
          { operation: "forget", input: { ids: [other.id], reason: "outdated" } },
        ),
      );
  }
  return findings;
}

async function valueBeside(snapshot: Snapshot, pin: Memory): Promise<Memory | undefined> {
  const { key } = pin.content;
  if (!pin.pinned || key === undefined || statusOf(pin) !== "current") return undefined;
  const last = (await snapshot.neighbours(endOfSlot(pin, key))).before?.state as Memory;
  return last.id !== pin.id && statusOf(last) === "current" ? last : undefined;
}

/** Every field is given whole, since a person agrees to what they are shown. */
async function describe(
  context: Context,
  snapshot: Snapshot,
  { change }: Proposal,
): Promise<{ wish: string; fields: Record<string, string> }> {
  switch (change.type) {
    case "memory.revised": {
      const { set, clear } = change.payload;
      const unpins = set.pin === false || clear.includes("pin");
      return {
        wish: unpins ? "unpin it" : "revise it",
        fields: asText({ ...set, pin: undefined, removes: clear }),
      };
    }
    case "memory.proposed":
      return { wish: "replace it", fields: asText({ ...change.payload.content, at: undefined }) };
    case "memory.superseded": {
      const other = await readableMemory(context, snapshot, change.payload.replacement.id);
      return {
        wish: other ? `replace it with ${shortId(other.id)}` : "retire it",
        fields: asText({ text: other?.content.text }),
      };
    }
    case "memory.moved": {
      const { visibility, project } = change.payload.placement;
      return { wish: "move it", fields: asText({ visibility, project: project ?? "all projects" }) };
    }
    case "memory.unforgotten":
      return { wish: "bring it back", fields: {} };
    default:
      return { wish: "forget it", fields: asText(change.payload) };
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
