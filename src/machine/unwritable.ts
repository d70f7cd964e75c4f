import { systemCode } from "../core/errors.js";

// Making a path of folders on a read-only mount fails as ENOENT.
const CODES = ["EACCES", "EPERM", "EROFS", "ENOENT", "ENOSPC", "EDQUOT", "EFBIG"];

/** Whether a write failed because the place is read-only or full. */
export function takesNoWrites(error: unknown): boolean {
  return CODES.includes(systemCode(error) ?? "");
}
