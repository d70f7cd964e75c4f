import { invalidField } from "./errors.js";
import { quote } from "./text.js";

/** Of a workspace or a member. It may become a folder's name, and a part of an address. */
export function isName(name: string): boolean {
  return /^[a-z0-9][a-z0-9_-]{0,63}$/.test(name);
}

export function readName(typed: string, field: string): string {
  const name = typed.trim().toLowerCase();
  if (isName(name)) return name;
  throw invalidField(
    field,
    `is not a valid name: ${quote(typed)}`,
    'Use 1 to 64 letters from a to z, digits, "_" or "-", starting with a letter or digit.',
  );
}

export function isLoopback(host: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|::1|\[::1\])$/.test(host);
}
