import { onTestFinished } from "vitest";
import { startViewer } from "../../src/adapters/ui/start.js";
import { spawnListener } from "./server.js";

/** The viewer's server for a `newHome()`, in this process. */
export async function newViewer({ home, folder }, cwd = folder) {
  const running = await startViewer(home, cwd, 0);
  onTestFinished(() => running.stop());
  return { ...running, ...viewerAt(running.url) };
}

/** `rookery ui` as a process of its own. */
export async function spawnViewer(
  { env, folder },
  { cwd = folder, args = ["--port", "0", "--no-open"] } = {},
) {
  const started = await spawnListener(["ui", ...args], { cwd, env });
  return { ...started, ...viewerAt(started.url) };
}

function viewerAt(url) {
  const { origin, searchParams } = new URL(url);
  const token = searchParams.get("token");
  async function post(name, body = {}, init = {}) {
    const response = await fetch(`${origin}/v1/workspaces/local/${name}`, {
      method: "POST",
      headers: { Authorization: `Bearer ${token}` },
      body: typeof body === "string" ? body : JSON.stringify(body),
      ...init,
    });
    return { status: response.status, ...(await response.json()) };
  }
  return { origin, token, post };
}
