import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { backendFile } from "../../src/adapters/remote/backend.js";
import { newKeychain } from "../support/keychain.js";
import { browse, newProvider } from "../support/provider.js";
import { CLI, finished } from "../support/scratch.js";
import { newMachine, newServer } from "../support/server.js";

export const PATIENTLY = { timeout: 30_000, interval: 20 };

/** A home that uses the server. `printed` gets all that its commands print. */
export function homeAt({ url, workspace }, env, printed = []) {
  const machine = newMachine(env);
  mkdirSync(machine.home);
  writeFileSync(backendFile(machine.home), JSON.stringify({ url, workspace }));
  const noting = (outcome) => {
    printed.push(JSON.stringify(outcome));
    return outcome;
  };

  async function startLogin(args = ["--no-open"], more = {}) {
    const child = spawn(process.execPath, [CLI, "login", "--json", ...args], {
      env: { ...machine.env, ...more },
    });
    onTestFinished(() => void child.kill());
    const ended = finished(child).then(noting);
    let said = "";
    child.stderr.on("data", (chunk) => (said += chunk));
    const [address] = await vi.waitUntil(() => /^http.*(?=\n)/m.exec(said), PATIENTLY);
    const result = ended.then(({ status, stdout }) => ({ exit: status, ...JSON.parse(stdout) }));
    return { address: new URL(address), result };
  }
  return {
    ...machine,
    cli: (args, options = {}) => machine.cli(args, options).then(noting),
    json: (args, options = {}) => machine.json(args, options).then(noting),
    startLogin,
    async login() {
      const { address, result } = await startLogin();
      await fetch(await browse(address));
      return result;
    },
  };
}

/** A server with a provider, and a machine of the member ann's that has a keychain. */
export async function newWorld() {
  const [provider, keychain] = await Promise.all([newProvider(), newKeychain()]);
  const server = await newServer(provider.settings);
  const admin = async (name, input) =>
    (await server.post(await server.tokenOf("root"), name, { input })).result;
  await admin("member.add", { name: "ann", login: "ann-1" });
  const printed = [];
  const locksFolder = join(keychain.folder, ".cache", "rookery", "locks");
  const home = homeAt(server, keychain.env, printed);
  return {
    provider,
    keychain,
    server,
    admin,
    home,
    anotherHome: () => homeAt(server, keychain.env, printed),
    locks: () =>
      (existsSync(locksFolder) ? readdirSync(locksFolder) : []).map((one) => join(locksFolder, one)),
    /** Those of `secrets` that are in any output, log or file. */
    leaked(secrets) {
      const files = [home.folder, keychain.folder, server.serverHome]
        .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
        .filter((entry) => entry.isFile())
        .map((entry) => readFileSync(join(entry.parentPath, entry.name), "latin1"));
      const all = [...printed, ...server.logs, ...files].join("\n");
      return secrets.filter((secret) => all.includes(secret));
    },
  };
}
