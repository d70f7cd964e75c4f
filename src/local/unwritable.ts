import { systemCode } from "../core/errors.js";

const CODES = ["EACCES", "EPERM", "EROFS", "ENOSPC", "EDQUOT", "EFBIG"];

/** Whether a write failed because the place is read-only or full. */
export function takesNoWrites(error: unknown): boolean {
  return CODES.includes(systemCode(error) ?? "");
}
