import { RookeryError } from "../../../core/errors.js";

export function noKeychain(reason: string): RookeryError {
  return new RookeryError(
    "unauthorized",
    `The system's keychain cannot be used (${reason}), and Rookery stores credentials nowhere else.`,
    "Start or unlock the keychain, or set ROOKERY_TOKEN.",
  );
}
