import { type Actor, actorName, sameActor } from "../../src/core/actors.js";
import { session } from "../state/api.js";

// The page's words are English, so its dates and numbers are too. Only the zone is the reader's.
const LOCALE = "en-GB";
const NUMBER = new Intl.NumberFormat(LOCALE);
const RELATIVE = new Intl.RelativeTimeFormat(LOCALE, { numeric: "auto" });
const DAY = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium" });
const LONG_DAY = new Intl.DateTimeFormat(LOCALE, { dateStyle: "full" });
const CLOCK = new Intl.DateTimeFormat(LOCALE, { timeStyle: "short" });
const [MINUTE, HOUR] = [60_000, 3_600_000];

export function number(count: number): string {
  return NUMBER.format(count);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${number(count)} ${count === 1 ? one : many}`;
}

/** A day without a time is stored as itself or as midnight UTC, and is that day in every zone. */
function wholeDay(iso: string): Date | undefined {
  return /^.{10}(?:T00:00:00\.000Z)?$/.test(iso) ? new Date(`${iso.slice(0, 10)}T00:00`) : undefined;
}

export function exactly(iso: string): string {
  const day = wholeDay(iso);
  return day ? DAY.format(day) : `${DAY.format(new Date(iso))}, ${clockOf(iso)}`;
}

export function roughly(iso: string, now: number): string {
  const day = wholeDay(iso);
  const ahead = Date.parse(iso) - now;
  const distance = Math.abs(ahead);
  if (day || distance >= 24 * HOUR) return DAY.format(day ?? new Date(iso));
  if (distance < MINUTE) return ahead > 5000 ? "in a moment" : "just now";
  return distance < HOUR
    ? RELATIVE.format(Math.trunc(ahead / MINUTE), "minute")
    : RELATIVE.format(Math.round(ahead / HOUR), "hour");
}

export function longDayOf(iso: string): string {
  return LONG_DAY.format(new Date(iso));
}

export function clockOf(iso: string): string {
  return CLOCK.format(new Date(iso));
}

export function isMe(actor: Actor | undefined): boolean {
  return actor !== undefined && sameActor(actor, session().actor);
}

/** An agent may have the id "you", so only the viewer's own human gets the capital. */
export function nameOf(actor: Actor): string {
  return isMe(actor) && actor.kind === "human" ? "You" : actorName(actor);
}

/** From a field's or a finding's name. */
export function heading(name: string): string {
  const words = name.replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}
