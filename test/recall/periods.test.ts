import { describe, expect, test, vi } from "vitest";
import { momentOfWall, ZonedDate } from "../../src/core/time.js";
import { DateTime, IANAZone } from "../../src/engine/libraries.js";
import { periodAt, periodsIn } from "../../src/search/period.js";
import { newHome, texts } from "../support/scratch.js";

const ZONES = ["UTC", "America/Los_Angeles", "Pacific/Auckland", "Asia/Kolkata"];

describe.each(ZONES)("in %s", (zone) => {
  const at = (wall) => DateTime.fromISO(wall, { zone }).toMillis();
  const iso = (wall) => new Date(at(wall)).toISOString();

  // 10 June 2026 is a Wednesday.
  test.each([
    ["on Monday", "2026-06-08", "2026-06-09"],
    ["on Wednesday", "2026-06-10", "2026-06-11"],
    ["on Thursday", "2026-06-04", "2026-06-05"],
    ["last Friday", "2026-06-05", "2026-06-06"],
    ["Monday last week", "2026-06-01", "2026-06-02"],
    ["today", "2026-06-10", "2026-06-11"],
    ["yesterday", "2026-06-09", "2026-06-10"],
    ["3 days ago", "2026-06-07", "2026-06-08"],
    ["last night", "2026-06-09", "2026-06-10T06:00"],
    ["last weekend", "2026-06-06", "2026-06-08"],
    ["this week", "2026-06-08", "2026-06-15"],
    ["last week", "2026-06-01", "2026-06-08"],
    ["in the last 3 days", "2026-06-07", "2026-06-11"],
    ["this month", "2026-06-01", "2026-07-01"],
    ["last month", "2026-05-01", "2026-06-01"],
    ["in March", "2026-03-01", "2026-04-01"],
    ["on 10 June", "2026-06-10", "2026-06-11"],
    ["on 2026-03-08", "2026-03-08", "2026-03-09"],
    ["last year", "2025-01-01", "2026-01-01"],
  ])("%s runs from %s to %s, early and late in the day, here and on a server", async (query, from, to) => {
    for (const time of ["00:30", "12:00", "23:30"]) {
      const now = at(`2026-06-10T${time}`);
      for (const [machine, clock] of [
        [zone, new Date(now)],
        ["Europe/Paris", new ZonedDate(now, IANAZone.create(zone))],
      ] as const) {
        vi.stubEnv("TZ", machine);
        const periods = await periodsIn(query, clock);
        expect([time, machine, periods.map((one) => [one.from, one.to])]).toEqual([
          time,
          machine,
          [[at(from), at(to)]],
        ]);
      }
    }
  });

  test("a date without a time is that date", async () => {
    vi.stubEnv("TZ", zone);
    const periods = await periodsIn("on Monday", new Date(at("2026-06-10T12:00")));
    const days = ["2026-06-07", "2026-06-08", "2026-06-09"];
    expect(days.filter((day) => periodAt(periods, Date.parse(day)))).toEqual(["2026-06-08"]);
  });

  test("recall and its filters give Monday's memories, and not those just beside it", async () => {
    vi.stubEnv("TZ", zone);
    const rookery = await newHome().human();
    await rookery.rememberMany([
      { text: "Rotated keys", at: iso("2026-06-07T23:30") },
      { text: "Shipped keys", at: iso("2026-06-08T00:30") },
      { text: "Ordered keys", at: "2026-06-08" },
      { text: "Counted keys", at: iso("2026-06-08T23:30") },
      { text: "Revoked keys", at: iso("2026-06-09T00:30") },
      { text: "Dropped keys", at: "2026-06-09" },
    ]);
    const found = async (query, options = {}) =>
      (await texts(rookery, query, { now: iso("2026-06-10T12:00"), ...options })).toSorted();
    const mondays = ["Counted keys", "Ordered keys", "Shipped keys"];
    expect(await found("what happened on Monday?")).toEqual(mondays);
    expect(await found("keys on Monday", { limit: 3 })).toEqual(mondays);
    expect(await found("keys", { since: "monday", until: "monday" })).toEqual(mondays);
    expect(await found("keys", { since: "monday", asOf: "monday" })).toEqual(mondays);
  });
});

test("a day whose midnight the clocks skip starts when they have", () => {
  const now = new ZonedDate(0, IANAZone.create("America/Santiago"));
  expect(new Date(momentOfWall(Date.parse("2026-09-06"), now)).toISOString()).toBe(
    "2026-09-06T04:00:00.000Z",
  );
});
