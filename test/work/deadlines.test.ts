import { join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { readDeadline } from "../../src/engine/deadline.js";
import { readDuration } from "../../src/features/work/duration.js";
import { newHome, repository } from "../support/scratch.js";

const [LOS_ANGELES, AUCKLAND] = ["America/Los_Angeles", "Pacific/Auckland"];
const [MINUTE, HOUR] = [60_000, 3_600_000];
/** A Wednesday. Clocks there go forward on the Sunday after. */
const EVENING = "2027-03-10T18:00:00-08:00";

afterEach(() => void vi.unstubAllEnvs());

function read(text, options?) {
  const { now = EVENING, zone = LOS_ANGELES, timeZone } = options ?? {};
  vi.stubEnv("TZ", zone);
  return readDeadline(text, "due", new Date(now), timeZone);
}

test.each([
  [LOS_ANGELES, EVENING],
  [AUCKLAND, "2027-03-10T18:00:00+13:00"],
])("in %s at 18:00, today lasts until midnight and an hour 60 minutes", async (zone, start) => {
  vi.stubEnv("TZ", zone);
  const { agent, folder } = newHome();
  let now = Date.parse(start);
  const ann = await agent("ann", { cwd: repository(join(folder, "shop")), clock: () => new Date(now) });
  const today = await ann.todos.add({ title: "Ship", due: "today" });
  const atSeven = await ann.todos.add({ title: "Call", due: "7pm" });
  const reserved = await ann.reserve({ paths: ["a.ts"], reason: "work", for: "1h" });
  const after = async (ms) => {
    now = Date.parse(start) + ms;
    const [day, moment, reservation] = await Promise.all(
      [today, atSeven, reserved].map(({ id }) => ann.get(id)),
    );
    return [day.due, day.overdue, moment.overdue, reservation.status];
  };
  expect(await after(HOUR - 1)).toEqual(["2027-03-10", undefined, undefined, "active"]);
  expect(await after(HOUR + 1)).toEqual(["2027-03-10", undefined, true, "expired"]);
  expect(await after(6 * HOUR - 1)).toEqual(["2027-03-10", undefined, true, "expired"]);
  expect(await after(6 * HOUR)).toEqual(["2027-03-10", true, true, "expired"]);
});

test("a deadline is stored absolute, and reads the same later and in every zone", async () => {
  vi.stubEnv("TZ", LOS_ANGELES);
  let now = new Date(EVENING);
  const ann = await newHome().agent("ann", { clock: () => now });
  const day = await ann.todos.add({ title: "Ship", due: "friday" });
  const moment = await ann.todos.add({ title: "Call", due: "friday 9am", timeZone: "Europe/Paris" });
  now = new Date("2027-06-01");
  for (const zone of [AUCKLAND, "UTC", "Pacific/Pago_Pago"]) {
    vi.stubEnv("TZ", zone);
    const { due, timeZone } = await ann.get(day.id);
    expect([due, timeZone]).toEqual(["2027-03-12", undefined]);
    expect(await ann.get(moment.id)).toMatchObject({
      due: "2027-03-12T09:00:00+01:00",
      timeZone: "Europe/Paris",
    });
    for (const text of ["2027-07-04", "4 July"]) expect((await read(text, { zone })).due).toBe("2027-07-04");
  }
});

test.each([
  ["2027-03-05", ["last friday"]],
  ["2027-03-10", ["today", "tonight", "wednesday", "March 10", "10 Mar"]],
  ["2027-03-12", ["friday", "Fri", "on friday", "by Friday", "tomorrow Asia/Tokyo"]],
  ["2027-03-13", ["in 3 days", "3 days", "3d"]],
  ["2027-03-17", ["in 7 days", "next week"]],
  ["2027-03-20", ["20 March 2027", "March 20th, 2027", "20. March 2027", "20-Mar-27", "Sat, 20 Mar 2027"]],
  ["2027-04-03", ["2027-04-03", " 2027-04-03 ", "2027/04/03", "2027.04.03", "2027-4-3"]],
  ["2027-05-10", ["in 2 months"]],
  ["2028-03-09", ["March 9"]],
])("the day %s can be written as %j", async (due, texts) => {
  for (const text of texts) expect([text, await read(text)]).toEqual([text, { due, ms: expect.any(Number) }]);
});

test.each([
  ["2027-03-10T17:00:00-08:00", LOS_ANGELES, ["today 5pm", "march 10 5pm"]],
  ["2027-03-10T19:30:00-08:00", LOS_ANGELES, ["in 90 minutes", "in 1.5 hours", "7.30pm"]],
  [
    "2027-03-11T17:00:00-08:00",
    LOS_ANGELES,
    ["tomorrow 5pm", "5pm", "tomorrow at 5:00\u202fPM", "2027-03-11T17:00"],
  ],
  ["2027-03-11T17:00:00Z", "UTC", ["2027-03-11T17:00:00Z", "2027-03-11 17:00 UTC"]],
  ["2027-03-11T17:00:00+05:30", "UTC+5:30", ["2027-03-11T17:00+05:30", "2027-03-11 17:00 +0530"]],
  ["2027-03-12T17:00:00+01:00", "Europe/Paris", ["tomorrow 5pm Europe/Paris", "friday 17:00 (Europe/Paris)"]],
  [
    "2027-03-12T17:00:00+01:00",
    "Europe/Paris",
    ["friday 5pm in Europe/Paris", "2027-03-12T16:00Z[Europe/Paris]"],
  ],
  // After the clocks have changed.
  ["2027-03-15T17:00:00-07:00", LOS_ANGELES, ["monday 5pm", "in 5 days at 5pm", "2027-03-15 17:00"]],
  ["2027-03-15T19:00:00-07:00", LOS_ANGELES, ["in 120 hours"]],
  ["2027-03-14T03:30:00-07:00", LOS_ANGELES, ["2027-03-14T02:30"]],
])("the moment %s in %s can be written as %j", async (due, timeZone, texts) => {
  for (const text of texts)
    expect([text, await read(text)]).toEqual([text, { due, timeZone, ms: Date.parse(due) }]);
});

test("around a change of the clocks, hours are real hours and days are calendar days", async () => {
  for (const change of ["2027-03-14T10:00Z", "2027-11-07T09:00Z"])
    for (let hours = -12; hours <= 12; hours += 1)
      for (const timeZone of [undefined, AUCKLAND]) {
        const now = Date.parse(change) + hours * HOUR + 30 * MINUTE;
        const today = new Date(now).toLocaleDateString("sv", { timeZone: timeZone ?? LOS_ANGELES });
        const day = (days) => new Date(Date.parse(today) + days * 24 * HOUR).toISOString().slice(0, 10);
        const at = (text) => read(text, { now, timeZone });
        expect([
          ((await at("in 2 hours")).ms - now) / HOUR,
          (await at("in 3 days")).due,
          (await at("tomorrow 5pm")).due.slice(0, 16),
        ]).toEqual([2, day(3), `${day(1)}T17:00`]);
      }
});

test.each([
  ["day first or month first", ["03/04/2027", "3.4.27", "3/4", "03-04-2027", "03/04/2027 5pm"]],
  ["early or late", ["friday at 5", "friday midnight"]],
  [
    "is not a date",
    ["2027-02-30", "31 April", "April 2027", "2027", "Monday 20 March 2027", "soon", "friday or so"],
  ],
  ["is not a date", ["friday-monday", "2027-04-03T25:00", "in 99999999999 days", "2027年4月3日"]],
  ["unknown time zone", ["friday 5pm Mars/Olympus"]],
])("the error says %j for %j", async (problem, texts) => {
  for (const text of texts)
    await expect(read(text)).rejects.toMatchObject({
      code: "invalid_input",
      details: { field: "due" },
      message: expect.stringContaining(problem),
    });
});

test("an unknown zone is the fault of its own field", async () => {
  await expect(read("5pm", { timeZone: "Paris" })).rejects.toMatchObject({ details: { field: "timeZone" } });
});

test("a length of time is read with its units, or refused", () => {
  const minutes = (text) => readDuration(text, "for", 24 * HOUR) / MINUTE;
  for (const text of ["90", "90m", "5400s", "1.5h", "1h30m", "1 hour 30 minutes", "90 MIN"])
    expect([text, minutes(text)]).toEqual([text, 90]);
  for (const text of ["0", "-1h", "500ms", "25h", "1,5h", "1h30", "1mo", ".", "soon", "9".repeat(200)])
    expect(() => minutes(text)).toThrow('"for" is not a time from 1 second to 1 day');
});

test("a day counted from a bare weekday is refused, with examples that lie ahead", async () => {
  for (const text of [
    "2 days before monday",
    "the day after friday",
    "friday - 2 days",
    "3 days before 5 March",
  ])
    await expect(read(text)).rejects.toThrow(/2028-03-01.*in 3 days/);
  expect((await read("2 days before 20 March")).due).toBe("2027-03-18");
  await expect(read("13/04/2027")).rejects.toThrow("without the year first");
});
