import { spawnSync } from "node:child_process";

/** Only on Linux can a test have a keychain that is not the user's own. */
export const HAS_KEYCHAIN =
  process.platform === "linux" &&
  ["dbus-daemon", "dbus-send", "gnome-keyring-daemon"].every(
    (program) => !spawnSync(program, ["--help"], { env: { PATH: process.env.PATH } }).error,
  );

/** Runs once for all tests. What it gives back runs at their end, where the notice is seen. */
export function setup() {
  if (HAS_KEYCHAIN) return undefined;
  const needs = "They need Linux, with the packages dbus and gnome-keyring.";
  if (process.env.REQUIRE_KEYCHAIN) throw new Error(`The tests of the keychain cannot run. ${needs}`);
  return () => console.warn(`The tests of login, logout and the keychain were skipped. ${needs}`);
}
