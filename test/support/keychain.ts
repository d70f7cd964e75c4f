import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { onTestFinished, vi } from "vitest";
import { cleanEnv, scratch } from "./scratch.js";

const LIST = `console.log(JSON.stringify(require("@napi-rs/keyring").findCredentials("rookery")))`;

/** A real Secret Service, on a bus of its own that can start no other program. */
export async function newKeychain() {
  const folder = scratch();
  const env = { HOME: folder, DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(folder, "bus")}` };
  const options = { env: cleanEnv({ ...env, XDG_RUNTIME_DIR: folder }) };
  const run = (program, ...args) => promisify(execFile)(program, args, options);
  function daemon(program, ...args) {
    const child = spawn(program, args, { ...options, stdio: ["pipe", "pipe", "ignore"] });
    const ended = once(child, "exit");
    onTestFinished(async () => {
      child.kill("SIGKILL");
      await ended;
    });
    return child;
  }

  const config = join(folder, "bus.conf");
  const policy = '<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>';
  writeFileSync(
    config,
    `<busconfig><listen>${env.DBUS_SESSION_BUS_ADDRESS}</listen><policy context="default">${policy}</policy></busconfig>`,
  );
  await once(daemon("dbus-daemon", `--config-file=${config}`, "--nofork", "--print-address").stdout, "data");
  const service = daemon("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets");
  service.stdin.end("password");
  const isUnlocked = [
    "--print-reply",
    "--dest=org.freedesktop.secrets",
    "/org/freedesktop/secrets/aliases/default",
    "org.freedesktop.DBus.Properties.Get",
    "string:org.freedesktop.Secret.Collection",
    "string:Locked",
  ];
  await vi.waitFor(() => run("dbus-send", ...isUnlocked), { timeout: 30_000, interval: 25 });

  return {
    folder,
    env,
    hang: () => service.kill("SIGSTOP"),
    /** Reaches past the product. */
    entries: async () => JSON.parse((await run(process.execPath, "-e", LIST)).stdout),
  };
}
