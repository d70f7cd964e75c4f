import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

const WITH_LOOPBACK = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
/** Root can make a network namespace outright. Anyone else needs a user namespace around it. */
const WAYS = [["--net"], ["--map-root-user", "--net"]];

/** Gives a function that runs a command with no network but loopback, and gives its exit code. */
export function isolation() {
  const PATH = `${process.env.PATH}:/usr/sbin:/sbin`;
  const unshare = (way, command, { env, ...options }) =>
    spawnSync("unshare", [...way, ...WITH_LOOPBACK, ...command], { ...options, env: { PATH, ...env } });

  let refusal;
  for (const way of WAYS) {
    const { status, stderr, error } = unshare(way, ["true"], { encoding: "utf8" });
    if (status === 0)
      return (command, options = {}) => unshare(way, command, { ...options, stdio: "inherit" }).status ?? 1;
    refusal = error?.message ?? stderr.trim();
  }
  throw new Error(
    `The harnesses run only in a network namespace, and none can be made here: ${refusal}\n` +
      "It takes Linux, unshare (util-linux), ip (iproute2), and either root or user namespaces.",
  );
}

export function requireLoopbackOnly() {
  const addresses = Object.values(networkInterfaces()).flat();
  if (addresses.some(({ internal }) => !internal))
    throw new Error("This process can reach a network. Start the proof with `node proof/main.js`.");
}
