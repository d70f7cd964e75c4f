import type { Principal } from "../../../core/actors.js";
import { invalidField } from "../../../core/errors.js";
import { describeBytes, LIMITS } from "../../../core/limits.js";
import {
  CONFIDENCES,
  type Confidence,
  edit,
  type FileAnchor,
  type Memory,
  type MemoryChange,
  requireCurrent,
} from "../../memory/index.js";

export interface Reconfirmation {
  readonly evidence?: string;
  readonly source?: string;
  readonly confidence?: Confidence | "up" | "down";
  readonly verify?: string;
  readonly clearVerify?: boolean;
  /** Its files as they are now. */
  readonly files?: readonly FileAnchor[];
}

export function decideReconfirm(memory: Memory, said: Reconfirmation, by: Principal): MemoryChange[] {
  requireCurrent([memory], "reconfirmed", by);
  const { evidence, verify, clearVerify, files } = said;
  if (clearVerify && verify !== undefined)
    throw invalidField("verify", "is both set and cleared", "Do one or the other.");
  const base = said.source ?? memory.content.source;
  const source =
    evidence === undefined || base?.split("\n").includes(evidence)
      ? base
      : [base, evidence].filter(Boolean).join("\n");
  if (source !== undefined && Buffer.byteLength(source) > LIMITS.detailBytes)
    throw invalidField(
      "evidence",
      `would take the source past ${describeBytes(LIMITS.detailBytes)}`,
      'Replace it with "source".',
    );

  const set = {
    source,
    confidence: confidenceOf(memory, said.confidence),
    verify,
    files: files?.length ? files : undefined,
  };
  const clear = [
    ...(clearVerify ? ["verify" as const] : []),
    ...(files?.length === 0 ? ["files" as const] : []),
  ];
  return [...edit(memory, set, clear), { type: "memory.reconfirmed", payload: {} }];
}

function confidenceOf({ content }: Memory, asked: Reconfirmation["confidence"]): Confidence | undefined {
  if (asked !== "up" && asked !== "down") return asked;
  const now = content.confidence ?? "medium";
  return CONFIDENCES[CONFIDENCES.indexOf(now) + (asked === "up" ? 1 : -1)] ?? now;
}
