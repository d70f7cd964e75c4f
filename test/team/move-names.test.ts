import * as fc from "fast-check";
import { expect, test } from "vitest";
import * as z from "zod/mini";
import { localPrincipal, memberPrincipal } from "../../src/core/actors.js";
import { audienceOf, canRead, VISIBILITIES } from "../../src/core/visibility.js";
import { recordTypeNamed } from "../../src/engine/record-types.js";
import { agentType } from "../../src/features/agents/agent-type.js";
import { actorsIn } from "../../src/features/keeps/git/people.js";
import { atHome, idInWorkspace, inWorkspace, isMovedBy } from "../../src/features/team/move/names.js";
import { WORK_TYPES } from "../../src/features/work/work.js";

const member = fc.constantFrom("ann", "bob-7k2m9x");
const plain = fc.constantFrom("user", "claude", "codex", "ann", "鸟巢", "a.b_c");
const id = fc.oneof(
  plain,
  fc.tuple(plain, member).map((parts) => parts.join("@")),
  fc.tuple(plain, member).map(([one, name]) => `${one}+eve-1x@${name}`),
);
const actor = fc.record({ kind: fc.constantFrom("human", "agent", "system"), id });
const placement = fc.record({ visibility: fc.constantFrom(...VISIBILITIES), participants: fc.array(actor) });
const event = fc.record({
  record: fc.oneof(
    fc.ulid(),
    fc.tuple(fc.constantFrom("agent", "profile", "settings"), id).map((parts) => parts.join(":")),
  ),
  actor,
  payload: fc.option(
    fc.record(
      { owner: actor, to: actor, person: id, agentId: id, placement, title: id },
      { requiredKeys: [] },
    ),
  ),
}) as fc.Arbitrary<Parameters<typeof atHome>[0]>;

test("in and out again gives the same event, and in between it names only the mover's own", () => {
  fc.assert(
    fc.property(event, member, (one, name) => {
      const moved = inWorkspace(one, name);
      expect(JSON.stringify(atHome(moved, name))).toBe(JSON.stringify(one));
      expect(actorsIn(moved).filter((named) => !isMovedBy(named.id, name))).toEqual([]);
      expect(actorsIn(moved).some((named) => isMovedBy(named.id, "carl"))).toBe(false);
      expect(atHome(moved, "carl")).toEqual(moved);
    }),
  );
});

test("each of the mover's agents reads what it read at home, and other members only what is open", () => {
  const local = fc.record({ kind: fc.constantFrom("human", "agent"), id: plain });
  fc.assert(
    fc.property(local, placement, plain, (owner, where, agent) => {
      const made = { record: "", actor: owner, payload: { person: "user", placement: where } };
      const audience = ({ actor: by, payload }) => audienceOf({ owner: by, ...payload }, payload.placement);
      const moved = audience(inWorkspace(made as never, "ann"));
      const atFirst = canRead(localPrincipal({ kind: "agent", id: agent }), audience(made));
      expect(canRead(memberPrincipal("ann", agent), moved)).toBe(atFirst);
      expect(canRead(memberPrincipal("ann"), moved)).toBe(true);
      for (const other of [memberPrincipal("bob-7k2m9x"), memberPrincipal("bob-7k2m9x", agent)])
        expect(canRead(other, moved)).toBe(["workspace", "public"].includes(where.visibility));
    }),
    { numRuns: 300 },
  );
});

test("renaming reaches every actor that any payload can hold", () => {
  const sample = (schema, field = "") => {
    if (schema.properties?.kind?.enum?.includes("human")) return { kind: "agent", id: "someone" };
    if (schema.properties)
      return Object.fromEntries(
        Object.entries(schema.properties).map(([name, part]) => [name, sample(part, name)]),
      );
    if (schema.items) return [sample(schema.items)];
    return ["person", "agentId"].includes(field) ? "someone" : "";
  };
  const others = ["memory", "profile", "settings", "project", "page", "usage", ...WORK_TYPES];
  const payloads = [agentType, ...others.map(recordTypeNamed)].flatMap((type) =>
    Object.values(type.payloads),
  );
  const moved = payloads.map((schema) => {
    const made = {
      record: "",
      actor: { kind: "human", id: "user" },
      payload: sample(z.toJSONSchema(schema)),
    };
    return inWorkspace(made as never, "ann").payload;
  });
  const names = JSON.stringify(moved).match(/someone[^"]*/g);
  expect(names?.length).toBeGreaterThan(40);
  expect(new Set(names)).toEqual(new Set([idInWorkspace("someone", "ann")]));
});
