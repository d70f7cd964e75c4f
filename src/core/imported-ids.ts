import { digest } from "./digest.js";

// An imported record's id has the form of a ULID, and is the same in every run and every home. That is how a
// second run knows it, even once it is purged. Its start stands for its former id, which finds it with no table.

const CROCKFORD = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";

export function importedId(format: string, key: unknown, formerId?: string): string {
  const own = lettersOf([format, key]);
  return (
    (formerId === undefined ? `00${lettersOf(own).slice(0, 10)}` : startForFormerId(formerId)) + own.slice(2)
  );
}

/** No ULID of a real time starts with 00. */
export function startForFormerId(formerId: string): string {
  return `00${lettersOf(
    formerId
      .trim()
      .replace(/^\[|\]$/g, "")
      .toLowerCase(),
  ).slice(0, 10)}`;
}

export function isImportedId(id: string): boolean {
  return id.startsWith("00");
}

function lettersOf(value: unknown): string {
  const digits = BigInt(`0x${digest(value)}`)
    .toString(32)
    .padStart(16, "0");
  return digits.replace(/./g, (digit) => CROCKFORD[Number.parseInt(digit, 32)]!);
}
