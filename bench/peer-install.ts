import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

export const PEER_VERSIONS = {
  "@modelcontextprotocol/server-memory": "2026.8.31",
  "@ai-devkit/memory": "0.20.1",
};

/** Installs the peers in `folder`, which is also npm's HOME. No install script runs but better-sqlite3's. */
export function installPeers(folder: string): void {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies: PEER_VERSIONS }));
  const { PATH, NODE_EXTRA_CA_CERTS } = process.env;
  const npm = (args: string[], env: object = {}): Buffer =>
    execFileSync("npm", [...args, "--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"], {
      cwd: folder,
      env: { HOME: folder, PATH, NODE_EXTRA_CA_CERTS, ...env },
    });
  npm(["install", "--ignore-scripts"]);

  // Compiled against Node's own headers, if it came with them, it needs nothing from outside the registry.
  // SQLite takes minutes to compile at its usual -O3, and is not loaded in the start-up that is timed.
  const prefix = dirname(dirname(process.execPath));
  const fromSource = {
    npm_config_build_from_source: "true",
    npm_config_nodedir: prefix,
    CFLAGS: "-O1",
    JOBS: "max",
  };
  npm(["rebuild", "better-sqlite3"], existsSync(join(prefix, "include", "node", "node.h")) ? fromSource : {});
}
