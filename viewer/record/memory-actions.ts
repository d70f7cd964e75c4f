import { shortId } from "../../src/core/ids.js";
import { KINDS } from "../../src/core/kinds.js";
import { clip, oneLine } from "../../src/core/text.js";
import { VISIBILITIES } from "../../src/core/visibility.js";
import type { MemoryRecord, Outcome } from "../../src/features/memory/present.js";
import type { Remembered } from "../../src/features/memory/remember.js";
import { CONFIDENCES } from "../../src/features/memory/rules/memory.js";
import { ask } from "../parts/ask.js";
import type { Field } from "../parts/fields.js";
import { type Done, saying } from "../state/act.js";
import { call, scope, submit } from "../state/api.js";
import { go, hrefWith } from "../state/route.js";
import { editing, inputOf } from "./edit.js";

function fieldsOf(memory: Partial<MemoryRecord>): Field[] {
  const { text, kind = "fact", confidence, tags, people, constraints, visibility } = memory;
  const detail = (
    name: "rationale" | "goal" | "outcome" | "source" | "verify" | "unknowns",
    hint: string,
  ): Field => ({
    name,
    hint,
    value: memory[name],
    lines: 2,
    rare: true,
  });
  // A direct memory needs its readers named, which is for the command line.
  const audiences = VISIBILITIES.filter((one) => one !== "direct");
  return [
    { name: "text", value: text, lines: 4, required: true, hint: "One statement that makes sense by itself" },
    { name: "kind", value: kind, options: KINDS, half: true },
    { name: "tags", value: tags?.join(", "), hint: "With commas", half: true },
    { name: "confidence", value: confidence, options: [["", "not stated"], ...CONFIDENCES], half: true },
    {
      name: "visibility",
      value: visibility,
      options: visibility ? audiences : [["", "as usual"], ...audiences],
      half: true,
    },
    { name: "title", value: memory.title, rare: true, half: true },
    { name: "key", value: memory.key, hint: "Names a value that changes", rare: true, half: true },
    { name: "people", value: people?.join(", "), hint: "With commas", rare: true, half: true },
    { name: "due", value: memory.due, hint: "friday, or 2027-03-01", rare: true, half: true },
    detail("rationale", "Why it was decided"),
    detail("source", "The evidence"),
    detail("verify", "How to check it"),
    detail("goal", "What was being attempted"),
    detail("outcome", "What came of it"),
    detail("unknowns", "What is still not known"),
    { name: "constraints", value: constraints?.join("\n"), hint: "One to a line", lines: 2, rare: true },
  ];
}

function open(id: string): void {
  go(hrefWith({ open: id }));
}

function stored({ id, similar, warnings = [] }: Remembered, said: string, undo?: Done["undo"]): Done {
  open(id);
  const conflicts = similar
    .filter(({ relation }) => relation === "conflict")
    .map((other) => `It may disagree with ${shortId(other.id)}: “${clip(oneLine(other.text), 80)}”`);
  return { said, warnings: [...warnings, ...conflicts], undo };
}

export function remember(): void {
  ask({
    title: "New memory",
    about: scope().allProjects ? "It will hold in every project." : "It will belong to this project.",
    fields: fieldsOf({}),
    verb: "Remember",
    async run(values) {
      const result = await submit("remember", inputOf(values));
      return stored(result, result.existing ? "That was known already." : "Remembered.");
    },
  });
}

export function edit(memory: MemoryRecord): void {
  ask({
    title: "Edit memory",
    about:
      "For a correction. If the fact itself has changed, supersede it, so that the old value keeps its dates.",
    fields: fieldsOf(memory),
    ...editing(memory, async (revision, seen) => {
      await requireStanding(memory);
      const { version, warnings } = (await submit("revise", revision)) as Outcome;
      return {
        said: "Saved.",
        warnings,
        undo: () => takeBack(seen, version),
      };
    }),
  });
}

/** A new value of its key retires a memory and leaves its version alone, so `expectVersion` cannot tell. */
async function requireStanding({ id, status }: MemoryRecord): Promise<void> {
  const read = async (one: string): Promise<MemoryRecord> => (await call("get", { id: one })) as MemoryRecord;
  let latest = await read(id);
  if (latest.status === status) return;
  const refusal = `Not saved: it was ${latest.status} while you were editing.`;
  const passed = new Set<string>();
  while (latest.supersededBy && !passed.has(latest.id)) {
    passed.add(latest.id);
    latest = await read(latest.supersededBy);
  }
  const value =
    latest.status === "current"
      ? ` The current value is ${shortId(latest.id)}: “${clip(oneLine(latest.text), 300)}”`
      : "";
  throw new Error(`${refusal} Your text is still here to copy.${value}`);
}

/** From version `now` to how it was. Like any edit, it is refused if someone has written since. */
async function takeBack(was: MemoryRecord, now: number): Promise<Done> {
  const { id, version, visibility, to } = was;
  const reverted = await call("revert", { id, version, expectVersion: now });
  // A pin or a preference becomes personal without being told to.
  const moved = ((await call("get", { id })) as MemoryRecord).visibility !== visibility;
  if (moved) await call("revise", { id, visibility, to, expectVersion: reverted.version });
  return { said: "Undone.", warnings: reverted.warnings };
}

export async function pin(memory: MemoryRecord): Promise<Done> {
  const { id, version, pin: pinned } = memory;
  const change = pinned ? { clear: ["pin" as const] } : { pin: true };
  const after = (await call("revise", { id, expectVersion: version, ...change })) as Outcome;
  return {
    said: pinned ? "Unpinned." : "Pinned. It is in every brief.",
    warnings: after.warnings,
    undo: () => takeBack(memory, after.version),
  };
}

export function supersede(memory: MemoryRecord): void {
  const { id, text, kind, title, tags, people } = memory;
  ask({
    title: "Supersede memory",
    about: "Say what is true now. The old value goes into its history, and its evidence stays with it.",
    fields: fieldsOf({ text, kind, title, tags, people }).filter(
      ({ name }) => name !== "key" && name !== "visibility",
    ),
    verb: "Supersede",
    async run(values) {
      const result = await submit("remember", { ...inputOf(values), supersedes: id });
      if (result.id === id) return stored(result, "The text is the same, so nothing was superseded.");
      return stored(result, "Superseded.", async () => restore((await call("get", { id })) as MemoryRecord));
    },
  });
}

/** An earlier version, or with none a superseded value. */
export async function restore(
  { id, version: latest, status }: MemoryRecord,
  version?: number,
): Promise<Done> {
  const result = await call("revert", { id, version, expectVersion: latest });
  if (status === "superseded") {
    open(result.id);
    return { said: "The earlier value is current again, as a copy.", warnings: result.warnings };
  }
  return {
    said: `Version ${version} is restored.`,
    warnings: result.warnings,
    undo: () => saying("Undone.", call("revert", { id, version: latest, expectVersion: result.version })),
  };
}

export function forget({ id }: MemoryRecord): void {
  ask({
    title: "Forget memory",
    about: "It leaves recall and briefs. You can bring it back, but not its links.",
    fields: [{ name: "reason", hint: "Optional" }],
    verb: "Forget",
    danger: true,
    run: (values) => saying("Forgotten.", submit("forget", { ...values, id }), () => unforget(id)),
  });
}

export function unforget(id: string): Promise<Done> {
  return saying("Brought back.", call("unforget", { id }));
}

export function reconfirm({ id, version, project }: MemoryRecord): Promise<Done> {
  // Its files can be hashed only in its own project.
  return saying(
    "Marked as checked.",
    call("reconfirm", { id, expectVersion: version }, { project: scope().project ?? project }),
  );
}

export function link({ id }: MemoryRecord): void {
  ask({
    title: "Link memory",
    about: "Recalling one then offers the other.",
    fields: [{ name: "other", label: "The other memory's id", hint: "7Q2M9XKD4T", required: true }],
    verb: "Link",
    run: ({ other = "" }) => saying("Linked.", call("link", { ids: [id, other] })),
  });
}

export function unlink(ids: readonly string[], explicit: boolean): Promise<Done> {
  const undo = explicit ? () => saying("Linked again.", call("link", { ids })) : undefined;
  return saying("Unlinked.", call("unlink", { ids }), undo);
}
