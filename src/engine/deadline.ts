import { invalidField } from "../core/errors.js";
import { quote } from "../core/text.js";
import { dayOf, readMoment, toIso, zoneOf } from "../core/time.js";

export interface Deadline {
  /** A date, or a moment with its offset. */
  readonly due: string;
  /** Where a moment was meant, such as Europe/Paris. */
  readonly timeZone?: string;
  /** The moment, or the start of the day in that zone. */
  readonly ms: number;
}

const NAMED_ZONE = /(?: in)?[\s[(]([A-Za-z_]{1,20}\/[A-Za-z][\w/+-]{0,40})[\])]?$/;

/** A time of day without a zone is in `timeZone`, or else where the user is. A date has no zone. */
export async function readDeadline(
  text: string,
  field: string,
  now: Date,
  timeZone?: string,
): Promise<Deadline> {
  const { DateTime, FixedOffsetZone, IANAZone, SystemZone } = await import("./libraries.js");
  const name = NAMED_ZONE.exec(text)?.[1] ?? timeZone;
  if (name !== undefined && !IANAZone.isValidZone(name)) {
    throw invalidField(
      name === timeZone ? "timeZone" : field,
      `names the unknown time zone ${quote(name)}`,
      "Use a name like Europe/Paris or UTC.",
    );
  }
  const meant = name ?? zoneOf(now)?.name;
  const zone = meant === undefined ? SystemZone.instance : IANAZone.create(meant);
  const written = text.replace(NAMED_ZONE, "").replace(/^by /i, "");
  const { ms, wholeDay, wall, offset } = await readMoment(
    written,
    field,
    now,
    "future",
    zone.offset(now.getTime()),
  );
  const inZone = (): ReturnType<typeof DateTime.fromMillis> =>
    DateTime.fromMillis(wall ?? ms, { zone: "utc" }).setZone(zone, { keepLocalTime: true });
  if (wholeDay) return { due: dayOf(toIso(ms)), ms: inZone().toMillis() };

  const elsewhere = name === undefined && offset !== undefined && offset !== zone.offset(ms);
  const moment =
    wall !== undefined
      ? inZone()
      : DateTime.fromMillis(ms, { zone: elsewhere ? FixedOffsetZone.instance(offset) : zone });
  return {
    due: moment.toISO({ suppressMilliseconds: true })!,
    timeZone: moment.zoneName!,
    ms: moment.toMillis(),
  };
}
